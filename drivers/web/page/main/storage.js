// A page's local and session storage, for a reused login or a replay. The driver calls one of these at a time.

/** @typedef {{ origin: string, areas: [string, string][][], isWhole: boolean }} StoredAreas */

/** A blank page or a sandboxed one has none. */
function storageAreas() {
  try {
    return [localStorage, sessionStorage];
  } catch {
    return [];
  }
}

/** @returns {Promise<StoredAreas>} */
export async function readStorage() {
  const databases = storageAreas().length > 0 ? await indexedDB.databases() : [];
  return { origin, areas: storageAreas().map((area) => Object.entries(area)), isWhole: databases.length === 0 };
}

/** @param {StoredAreas} stored */
export function writeStorage(stored) {
  if (window !== top || origin !== stored.origin) return;
  clearStorage();
  storageAreas().forEach((area, index) => stored.areas[index]?.forEach(([key, value]) => area.setItem(key, value)));
}

/**
 * Leaves alone each key that the page has already.
 * @param {string} owner An origin.
 * @param {Record<string, string>[]} areas
 */
export function addToStorage(owner, areas) {
  if (window !== top || origin !== owner) return false;
  storageAreas().forEach((area, index) => {
    for (const [key, value] of Object.entries(areas[index])) if (area.getItem(key) === null) area.setItem(key, value);
  });
  return true;
}

export function clearStorage() {
  for (const area of storageAreas()) area.clear();
}
