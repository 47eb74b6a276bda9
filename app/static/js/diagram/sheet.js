// A diagram's sheet: boxes that are ordinary elements, over arrows that are SVG.
import { h } from "../dom.js";
import { s } from "../graph/svg-marks.js";

const HEAD = 6;

export function placed(element, { x, y, width, height }) {
  const box = { left: x, top: y, width, height };
  for (const [side, pixels] of Object.entries(box)) element.style[side] = `${pixels}px`;
  return element;
}

/** Follows the path `d`, which must end at `tip` and come from the direction of `before`. */
export function arrow(d, before, tip, kind = "") {
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const head = s("polygon", {
    points: `0,0 ${-HEAD},${-HEAD / 2} ${-HEAD},${HEAD / 2}`,
    transform: `translate(${tip.x} ${tip.y}) rotate(${angle})`,
  });
  return s("g", { class: `arrow ${kind}` }, s("path", { d }), head);
}

export function sheet(width, height, arrows, boxes) {
  const under = s("svg", { width, height, "aria-hidden": "true" }, arrows);
  return placed(h("div", { class: "diagram" }, under, boxes), { x: 0, y: 0, width, height });
}
