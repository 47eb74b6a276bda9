// The same map must look the same on every visit, so its variety comes from a hash.

/** A number from 0 up to 1, fixed for a tile and a purpose. */
export function chance(x, y, purpose = 0) {
  let n = Math.imul(x, 374761393) + Math.imul(y, 668265263) + Math.imul(purpose + 1, 1442695041);
  n = Math.imul(n ^ (n >>> 13), 1274126177);
  n = Math.imul(n ^ (n >>> 16), 2246822519);
  return ((n ^ (n >>> 15)) >>> 0) / 2 ** 32;
}

export const pick = (options, x, y, purpose) =>
  options[Math.floor(chance(x, y, purpose) * options.length)];
