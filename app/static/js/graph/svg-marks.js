// The graph's marks as SVG elements. Text goes in as text nodes, so it never becomes markup.
import { iconPath } from "../icons.js";
import { edgeStyle, shapesOf } from "./style.js";

const SVG = "http://www.w3.org/2000/svg";
// XML cannot hold these, even escaped: one would make the whole file unreadable.
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const tidy = (value) =>
  typeof value === "number" ? String(Number(value.toFixed(4))) : value.replace(NOT_XML, "\ufffd");

export function s(tag, attributes = {}, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes))
    if (value != null) element.setAttribute(name, tidy(value));
  for (const child of children.flat(Infinity))
    if (child) element.append(child instanceof Node ? child : tidy(child));
  return element;
}

const iconShape = (name, size, fill) =>
  s("path", { d: iconPath(name), fill, transform: iconPlace(size) });

export const iconPlace = (size) =>
  `translate(${tidy(-size / 2)} ${tidy(-size / 2)}) scale(${tidy(size / 512)})`;

/** `icon(name, size, fill)` makes an icon's element. */
export function markShapes(mark, radius, palette, icon = iconShape) {
  return shapesOf(mark, radius, palette).map((shape) => {
    const { circle, square, points, fill, opacity, stroke, width, dash } = shape;
    const paint = {
      fill,
      "fill-opacity": opacity,
      stroke,
      "stroke-width": width,
      "stroke-dasharray": dash?.join(" "),
    };
    if (shape.icon) return icon(shape.name, shape.icon, fill);
    if (circle) return s("circle", { r: circle, ...paint });
    if (points) return s("polygon", { points: points.flat().map(tidy).join(" "), ...paint });
    const side = square * 2;
    return s("rect", { x: -square, y: -square, width: side, height: side, rx: 2, ...paint });
  });
}

export const edgeShape = (d, { colour, width, dash }) =>
  s("path", {
    d,
    fill: "none",
    stroke: colour,
    "stroke-width": width,
    "stroke-dasharray": dash?.join(" "),
  });

/** A legend entry's picture, around (0, 0) and 20 across. */
export function legendShapes({ mark, edge }, palette, icon) {
  if (mark) return markShapes(mark, mark.success ? 5 : 6.5, palette, icon);
  return [edgeShape("M-9,4 C2,4 -2,-4 9,-4", edgeStyle(edge, { colour: "#2361d8" }, 9, palette))];
}
