// Random numbers that a replay can repeat or recognise. `crypto` stays unpredictable, since a seed is no secret.

/**
 * FNV-1a.
 * @param {string} text
 */
const digestOf = (text) => [...text].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619), 2166136261);

/**
 * Each page, each visit to it and each input starts a series of its own. So a reload repeats nothing, and what an
 * animation has drawn meanwhile doesn't shift what a tap draws.
 * @param {number} seed
 * @param {Record<string, number>} visits How often each path has been shown.
 */
export function seedRandom(seed, visits) {
  const page = `${seed} ${location.pathname} ${visits[location.pathname] ?? 0}`;
  let [state, inputs] = [digestOf(page), 0];
  // SplitMix32.
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    const once = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return (twice ^ (twice >>> 15)) >>> 0;
  };
  Math.random = new Proxy(Math.random, { apply: () => (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53 });
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, (event) => event.isTrusted && (state = digestOf(`${page} ${++inputs}`)), { capture: true });
  }
}

/** @param {string} mark */
export function markUuids(mark) {
  const { randomUUID } = Crypto.prototype;
  if (!randomUUID) return;
  Crypto.prototype.randomUUID = new Proxy(randomUUID, {
    apply: (real, self) => Reflect.apply(real, self, []).replace(/(?<=^.{14}).{9}/, mark),
  });
}
