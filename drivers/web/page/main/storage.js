// A page's local and session storage, for a login that is reused. The driver calls one of these at a time.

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

export function clearStorage() {
  for (const area of storageAreas()) area.clear();
}
