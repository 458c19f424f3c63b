// Colours, and their contrast as WCAG 2 defines it.

/** @type {Colour} */
export const WHITE = [255, 255, 255, 1];

/** @type {Map<string, Colour>} */
const known = new Map();

/** @param {number} across @param {number} down */
export function canvas(across, down) {
  const element = Object.assign(document.createElement("canvas"), { width: across, height: down });
  return /** @type {CanvasRenderingContext2D} */ (
    element.getContext("2d", { willReadFrequently: true })
  );
}

/** Painting a colour reads it in any notation. @param {string} css */
export function parseColour(css) {
  if (!known.has(css)) {
    const pixel = Object.assign(canvas(1, 1), { fillStyle: css });
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
    known.set(css, [red, green, blue, alpha / 255]);
  }
  return /** @type {Colour} */ (known.get(css));
}

/** @param {Colour} colour @param {Colour} backdrop @returns {Colour} */
export function over(colour, backdrop, opacity = 1) {
  const alpha = colour[3] * opacity;
  const mix = (/** @type {number} */ n) => colour[n] * alpha + backdrop[n] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

/** @param {number} channel */
function linear(channel) {
  const share = channel / 255;
  return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
}

/** @param {Colour} colour */
export const luminance = ([red, green, blue]) =>
  0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);

/** From 1, for none, to 21. @param {Colour} colour @param {Colour} backdrop */
export function contrast(colour, backdrop, opacity = 1) {
  const [ink, paper] = [luminance(over(colour, backdrop, opacity)), luminance(backdrop)];
  return (Math.max(ink, paper) + 0.05) / (Math.min(ink, paper) + 0.05);
}
