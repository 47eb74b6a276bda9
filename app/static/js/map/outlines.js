// Turns sets of tiles into smooth shapes, in tile units.
import { chance } from "./noise.js";

// Shapes run on past the map's edge, so that they are not rounded off there.
const MARGIN = 3;
const SIDES = [
  [0, -1, 0, 0, 1, 0],
  [1, 0, 1, 0, 1, 1],
  [0, 1, 1, 1, 0, 1],
  [-1, 0, 0, 1, 0, 0],
];

function loopsAround(width, height, holds) {
  const within = (x, y) =>
    x >= -MARGIN && y >= -MARGIN && x < width + MARGIN && y < height + MARGIN;
  const inside = (x, y) => within(x, y) && holds(x, y);
  const key = (x, y) => (y + MARGIN) * (width + 2 * MARGIN + 1) + x + MARGIN;
  const edges = new Map();
  for (let y = -MARGIN; y < height + MARGIN; y++) {
    for (let x = -MARGIN; x < width + MARGIN; x++) {
      if (!inside(x, y)) continue;
      for (const [dx, dy, ax, ay, bx, by] of SIDES) {
        if (inside(x + dx, y + dy)) continue;
        const from = key(x + ax, y + ay);
        const edge = { to: key(x + bx, y + by), middle: [x + (ax + bx) / 2, y + (ay + by) / 2] };
        edges.set(from, [...(edges.get(from) ?? []), edge]);
      }
    }
  }
  const loops = [];
  for (const leaving of edges.values()) {
    while (leaving.length) {
      const loop = [];
      for (let edge = leaving.pop(); edge; edge = edges.get(edge.to).pop()) loop.push(edge.middle);
      loops.push(loop);
    }
  }
  return loops;
}

function soften(loop, roughness) {
  const weight = loop.length > 10 ? 0.25 : 0;
  return loop.map(([x, y], i) => {
    const [before, after] = [loop.at(i - 1), loop[(i + 1) % loop.length]];
    return [x, y].map((value, axis) => {
      const eased = value + weight * (before[axis] + after[axis] - 2 * value);
      return eased + (chance(x * 2, y * 2, axis) - 0.5) * roughness;
    });
  });
}

function curveThrough(points) {
  const path = new Path2D();
  const between = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  path.moveTo(...between(points.at(-1), points[0]));
  points.forEach(([x, y], i) => {
    path.quadraticCurveTo(x, y, ...between([x, y], points[(i + 1) % points.length]));
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
  });
  path.closePath();
  return { path, box };
}

/** Returns a function that gives the part of the shape that matters within a box. */
export function outline(width, height, holds, roughness) {
  const curves = loopsAround(width, height, holds).map((l) => curveThrough(soften(l, roughness)));
  return ({ left, top, right, bottom }) => {
    const shape = new Path2D();
    for (const { path, box } of curves) {
      const apart = box.left > right || box.right < left || box.top > bottom || box.bottom < top;
      if (!apart) shape.addPath(path);
    }
    return shape;
  };
}
