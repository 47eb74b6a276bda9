// The graph as a standalone SVG for a paper: white, with its caption, legend and credits.
import { plural } from "../format.js";
import { iconName, iconPath } from "../icons.js";
import { Grid, pointOn } from "./grid.js";
import { ratio } from "./method.js";
import { PALETTES, edgeStyle } from "./style.js";
import { edgeShape, iconPlace, legendShapes, markShapes, s } from "./svg-marks.js";

const PALETTE = PALETTES.light;
const FACE = "Helvetica, Arial, sans-serif";
const [MARGIN, HEAD, BAR, LINE] = [16, 72, 92, 22];
const CREDIT = "Icons by the contributors to game-icons.net, CC BY 3.0.";

const text = (x, y, content, attributes) =>
  s("text", { x, y, fill: PALETTE.ink, ...attributes }, String(content));
const note = (x, y, content, anchor) =>
  text(x, y, content, { fill: PALETTE.muted, "font-size": 11, "text-anchor": anchor });
const place = ([x, y], ...children) => s("g", { transform: `translate(${x} ${y})` }, ...children);

function widthOf(content, size = 12) {
  const ctx = new OffscreenCanvas(1, 1).getContext("2d");
  ctx.font = `${size}px ${FACE}`;
  return Math.ceil(ctx.measureText(content).width);
}

function scoreOf({ measure, judge, guideline, cce, progressShare, beside }) {
  const by = judge ? ` (${judge}, guideline ${guideline})` : "";
  const more = [progressShare && `progress share ${progressShare}`, ...beside].filter(Boolean);
  return [`${measure}${by}: ${cce}`, ...more].join(", ");
}

function captionOf({ method, versus, actions, looks }, { team, condition, seed, status }) {
  const under = condition !== "unknown" && `condition ${condition}`;
  const facts = [`Team ${team}`, under, seed != null && `seed ${seed}`, status];
  const size = `${plural(looks.size, "seat")}, ${plural(actions.length, "action")}`;
  const scores = [method, versus].filter(Boolean).map(scoreOf).join(" against ");
  return [facts.filter(Boolean).join(", "), size, scores || "Not traced"].join(" · ");
}

function arrowhead(curve, gap, { colour, arrow }) {
  const away = (t) => Math.hypot(...pointOn(curve, t).map((v, axis) => v - curve.end[axis]));
  const at = (distance) => {
    let [low, high] = [0, 1];
    for (let i = 0; i < 14; i++) {
      if (away((low + high) / 2) > distance) low = (low + high) / 2;
      else high = (low + high) / 2;
    }
    return pointOn(curve, low);
  };
  const [[x, y], [backX, backY]] = [at(gap), at(gap + arrow)];
  const [dx, dy] = [(backY - y) * 0.42, (x - backX) * 0.42];
  const corners = [x, y, backX + dx, backY + dy, backX - dx, backY - dy];
  return s("polygon", { points: corners.map((v) => v.toFixed(1)).join(" "), fill: colour });
}

function edgesOf(grid) {
  const { drawing, radius } = grid;
  const styled = drawing.edges.map((edge) => {
    const { look } = drawing.mark(edge.from);
    return { edge, style: edgeStyle(drawing.edgeKind(edge), look, radius, PALETTE) };
  });
  return styled
    .sort((a, b) => a.style.width - b.style.width)
    .map(({ edge, style }) => {
      const curve = grid.curve(edge);
      const gap = radius + (drawing.mark(edge.to).success ? 3.5 : 0.5);
      const title = s("title", {}, `#${edge.from} to #${edge.to}: ${edge.reason}`);
      const head = style.arrow && arrowhead(curve, gap, style);
      return s("g", { class: "edge" }, title, edgeShape(curve.path, style), head);
    });
}

function nodesOf(grid, icon) {
  return grid.drawing.nodes.map(({ id }) => {
    const mark = grid.drawing.mark(id);
    return s(
      "g",
      { id: `action-${id}`, class: `node ${mark.state}`, transform: `translate(${grid.at(id)})` },
      s("title", {}, grid.drawing.describe(id).join("\n")),
      markShapes(mark, grid.radius, PALETTE, icon),
    );
  });
}

function lanesOf(grid, names, shares, icon) {
  const { drawing, lane } = grid;
  const width = names + grid.width + (shares ? BAR : 0);
  return [...drawing.looks].map(([seat, { colour, ink, role }], i) => {
    const [middle, share] = [(i + 0.5) * lane, shares?.[seat]];
    const bar = (part, fill) =>
      s("rect", { x: grid.width + 8, y: middle - 4, width: 48 * part, height: 8, fill });
    return [
      i % 2 > 0 && s("rect", { x: -names, y: i * lane, width, height: lane, fill: PALETTE.band }),
      place(
        [12 - names, middle],
        s("circle", { r: 8, fill: colour }),
        icon(iconName("role", role), 11, ink),
      ),
      text(26 - names, middle + 4, seat),
      shares && [bar(1, PALETTE.rule), share > 0 && bar(share, colour)],
      shares &&
        note(grid.width + BAR - 5, middle + 4, share == null ? "–" : ratio(share, 2), "end"),
    ];
  });
}

function legendOf(entries, room, icon) {
  let [x, y] = [0, 0];
  const items = entries.map((entry) => {
    const width = widthOf(entry.text, 11) + 42;
    if (x && x + width > room) [x, y] = [0, y + LINE];
    const item = place([x + 10, y], legendShapes(entry, PALETTE, icon), note(15, 4, entry.text));
    x += width;
    return item;
  });
  return { items, height: y + LINE };
}

/** The text of the SVG file. */
export function figureOf(drawing, info) {
  const used = new Set();
  const icon = (name, size, fill) => {
    used.add(name);
    return s("use", { href: `#icon-${name}`, fill, transform: iconPlace(size) });
  };
  const { method, versus, looks, columns } = drawing;
  const column = Math.round(Math.max(22, Math.min(44, 800 / Math.max(1, columns))));
  const grid = new Grid(drawing, column, looks.size > 10 ? 26 : looks.size > 5 ? 32 : 42);
  const names = Math.max(40, ...[...looks.keys()].map((seat) => widthOf(seat))) + 34;
  const shares = versus ? null : method?.traced.per_seat;
  const caption = captionOf(drawing, info);
  const body = names + grid.width + (shares ? BAR : 0);
  const inner = Math.max(body, widthOf(caption) + 8, widthOf(info.title, 18));
  const legend = legendOf(drawing.legend, inner, icon);
  const [width, height] = [inner + 2 * MARGIN, HEAD + grid.height + legend.height + 30];
  const measure = method?.figures.progress ? "Progress share" : "Seat's share";
  const graph = place(
    [MARGIN + names, HEAD],
    lanesOf(grid, names, shares, icon),
    note(4 - names, -7, "Round"),
    shares && note(grid.width + 8, -7, measure),
    grid.ticks.map(({ round, x }) => note(x, -7, round, "middle")),
    s("path", { d: `M${-names},0 h${body} m0,${grid.height} h${-body}`, stroke: PALETTE.thread }),
    edgesOf(grid),
    nodesOf(grid, icon),
  );
  const svg = s(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width, height, "font-family": FACE, "font-size": 12 },
    s("title", {}, `Causal graph: ${info.title}`),
    s("desc", {}, `${caption}. Episode ${info.id}. ${CREDIT}`),
    s(
      "defs",
      {},
      [...used].map((name) => s("path", { id: `icon-${name}`, d: iconPath(name) })),
    ),
    s("rect", { width, height, fill: PALETTE.paper }),
    text(MARGIN, 26, info.title, { "font-size": 16, "font-weight": "bold" }),
    text(MARGIN, 44, caption, { fill: PALETTE.muted }),
    graph,
    place([MARGIN, HEAD + grid.height + 22], legend.items),
    text(width - MARGIN, height - 8, CREDIT, {
      fill: PALETTE.muted,
      "font-size": 8,
      "text-anchor": "end",
    }),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(svg)}\n`;
}
