// The order in which the boxes of a document are painted.

/**
 * @typedef {object} Layer
 * @property {number[]} key A z-index and a place in the document, for each stacking context around it.
 * @property {number[]} context The key within which a z-index counts.
 * @property {number} rank Its place among all layers, once they have been ranked.
 */

const TOP_LAYER = 2 ** 32;

/** @returns {Layer} */
export const bottomLayer = () => ({ key: [], context: [], rank: 0 });

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {{ outer: Layer, order: number, isItem: boolean }} place `isItem`: of a flex or grid container.
 * @returns {Layer}
 */
export function layerOf(element, style, { outer, order, isItem }) {
  const { position } = style;
  const isPositioned = position !== "static";
  const level = isPositioned || isItem ? parseInt(style.zIndex) : NaN;
  const isolates = !isNaN(level) || position === "fixed" || position === "sticky" ||
    style.opacity !== "1" || style.transform !== "none" || style.isolation === "isolate";
  if (!isPositioned && !isolates) return outer;
  const isOnTop = isPositioned && element.matches(":modal, :popover-open");
  const key = isOnTop ? [TOP_LAYER, order] : [...outer.context, level || 0, order];
  return { key, context: isolates || isOnTop ? key : outer.context, rank: 0 };
}

/** @param {Iterable<Layer>} layers */
export function rankLayers(layers) {
  // A layer's own contents lie over what has a negative z-index in it, and under the rest.
  /** @type {(a: Layer, b: Layer) => number} */
  const compare = ({ key: a }, { key: b }) => {
    for (let index = 0; index < Math.max(a.length, b.length); index++) {
      const difference = (a[index] ?? -0.5) - (b[index] ?? -0.5);
      if (difference) return difference;
    }
    return 0;
  };
  [...new Set(layers)].sort(compare).forEach((layer, rank) => (layer.rank = rank));
}
