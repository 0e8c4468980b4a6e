// A clock that runs on from another time.

/** @param {number} offset Milliseconds ahead of the real clock. */
export function shiftClock(offset) {
  const REAL = Symbol.for("truetap.Date");
  /** @type {DateConstructor} */
  const RealDate = Reflect.get(Date, REAL) ?? Date;
  const shifted = () => RealDate.now() + offset;
  globalThis.Date = new Proxy(RealDate, {
    apply: () => new RealDate(shifted()).toString(),
    construct: (real, args, subclass) => Reflect.construct(real, args.length ? args : [shifted()], subclass),
    get: (real, key) => (key === REAL ? real : key === "now" ? shifted : Reflect.get(real, key)),
  });
  RealDate.prototype.constructor = globalThis.Date;
}
