// Ways to stand between the page and the browser's own functions. Proxies keep their names, lengths and statics.

/**
 * @param {any} owner Missing where the browser lacks the feature.
 * @param {string} name
 * @param {(call: () => any, args: any[], self: any) => any} around May change `args` before it calls.
 */
export function wrap(owner, name, around) {
  if (typeof owner?.[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (real, self, args) => around(() => Reflect.apply(real, self, args), args, self),
  });
}

/**
 * Sees each instance before the page does, so that listeners added here run first.
 * @param {string} name
 * @param {(instance: any) => void} adopt
 */
export function wrapConstructor(name, adopt) {
  const globals = /** @type {any} */ (window);
  globals[name] = new Proxy(globals[name], {
    construct(real, args, subclass) {
      const instance = /** @type {object} */ (Reflect.construct(real, args, subclass));
      adopt(instance);
      return instance;
    },
  });
  globals[name].prototype.constructor = globals[name];
}
