// Ways to stand between the page and the browser's own functions. Proxies keep their names, lengths and statics.

const { apply, construct } = Reflect;

/**
 * @param {any} owner Missing where the browser lacks the feature.
 * @param {string} name
 * @param {(call: () => any, args: any[], self: any) => any} around May change `args` before it calls.
 */
export function wrap(owner, name, around) {
  if (typeof owner?.[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (real, self, args) => around(() => apply(real, self, args), args, self),
  });
}

/**
 * @param {object} owner
 * @param {string} name
 * @param {(self: any) => void} before Runs each time that the property is about to be set.
 */
export function wrapSetter(owner, name, before) {
  const { set } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  if (!set) return;
  Object.defineProperty(owner, name, {
    set: new Proxy(set, { apply: (real, self, args) => (before(self), apply(real, self, args)) }),
  });
}

/**
 * @param {object} owner
 * @param {string} name
 * @param {(value: any) => void} after Runs each time that the property has been read.
 */
export function wrapGetter(owner, name, after) {
  const { get } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  if (!get) return;
  /** @type {(real: () => unknown, self: unknown) => unknown} */
  const read = (real, self) => {
    const value = apply(real, self, []);
    after(value);
    return value;
  };
  Object.defineProperty(owner, name, { get: new Proxy(get, { apply: read }) });
}

/**
 * Sees each instance before the page does, so that listeners added here run first.
 * @param {string} name
 * @param {(instance: any) => void} adopt
 */
export function wrapConstructor(name, adopt) {
  const globals = /** @type {any} */ (globalThis);
  globals[name] = new Proxy(globals[name], {
    construct(real, args, subclass) {
      const instance = /** @type {object} */ (construct(real, args, subclass));
      adopt(instance);
      return instance;
    },
  });
  globals[name].prototype.constructor = globals[name];
}
