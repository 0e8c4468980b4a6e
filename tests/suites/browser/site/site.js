// What the fixture pages share.

/** Adds a button where the calling script stands. */
globalThis.button = (label, onclick) => {
  const button = Object.assign(document.createElement("button"), { textContent: label, onclick });
  document.currentScript.before(button);
  return button;
};

/** Adds a line of words, for good or for some milliseconds. */
globalThis.say = (words, ms) => {
  const line = document.body.appendChild(Object.assign(document.createElement("p"), { textContent: words }));
  if (ms) setTimeout(() => line.remove(), ms);
  return line;
};

globalThis.sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A request that the server answers after some milliseconds. */
globalThis.slow = (ms, options) => fetch(`/reply?ms=${ms}`, options);

/** This server, as another site. */
globalThis.elsewhere = (path) => {
  const host = location.hostname === "localhost" ? "127.0.0.1" : "localhost";
  return `http://${host}:${location.port}${path}`;
};

/** Runs the one of these functions that the address names after its `?`. */
globalThis.variant = (variants) => variants[location.search.slice(1)]?.();
