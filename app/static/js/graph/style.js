// How nodes and edges look. A node is a list of shapes, which the canvas and the SVG both draw.
import { iconName } from "../icons.js";

export const PALETTES = {
  light: {
    paper: "#ffffff",
    band: "#f7f5f0",
    rule: "#e6e2d8",
    ink: "#1f242e",
    muted: "#5f6470",
    thread: "#9a9ca3",
    warn: "#c2410c",
    glow: "#ffe07a",
    cursor: "#24634a",
  },
  dark: {
    paper: "#1b1f27",
    band: "#20252e",
    rule: "#2f3541",
    ink: "#e7e9ee",
    muted: "#a0a7b5",
    thread: "#6f7889",
    warn: "#ff9a5c",
    glow: "#85701f",
    cursor: "#7fd1a8",
  },
};

export const pagePalette = () => PALETTES[document.documentElement.dataset.theme] ?? PALETTES.light;

/** `share` of one colour, and the rest of the other. */
function mix(one, other, share) {
  const channel = (colour, at) => parseInt(colour.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) =>
    Math.round(channel(one, at) * share + channel(other, at) * (1 - share)),
  );
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** A seat's colour as a line: the palest and the darkest would vanish on one paper or the other. */
const lineColour = ({ colour }, { ink }) => mix(colour, ink, 0.72);

const BODIES = {
  counts: (r, look, palette) => [
    { circle: r, fill: look.colour, stroke: lineColour(look, palette), width: 0.8 },
    { icon: r * 1.42, fill: look.ink },
  ],
  idle: (r, look, { paper, muted }) => [
    // Edges pass behind nodes, and one that only passes must not seem to end here.
    { circle: r * 0.86, fill: mix(look.colour, muted, 0.5), opacity: 0.13 },
    { icon: r * 1.2, fill: mix(muted, paper, 0.44) },
  ],
  unjudged: (r, _look, { muted }) => [
    { square: r * 0.84, fill: muted, opacity: 0.06, stroke: muted, width: 1, dash: [2, 2] },
    { icon: r * 1.2, fill: muted },
  ],
  other: (r, look, palette) => [
    { circle: r - 0.6, fill: palette.paper, stroke: lineColour(look, palette), width: 1.8 },
    { icon: r * 1.2, fill: palette.ink },
  ],
  same: (_r, _look, { paper, muted }) => [{ circle: 1.6, fill: mix(muted, paper, 0.45) }],
};

/** Shapes around (0, 0), from back to front. */
export function shapesOf({ state, look, tool, success, flagged }, radius, palette) {
  const { paper, ink, warn } = palette;
  const ring = { circle: radius + 2.6, fill: paper, stroke: ink, width: radius < 9 ? 1.4 : 1.8 };
  const [corner, size] = [radius * 0.74, Math.max(3.4, radius * 0.4)];
  const points = [
    [corner, -corner - size],
    [corner + size, -corner + size * 0.75],
    [corner - size, -corner + size * 0.75],
  ];
  const body = BODIES[state](radius, look, palette).map((shape) =>
    shape.icon ? { ...shape, name: iconName("tool", tool) } : shape,
  );
  const flag = { points, fill: warn, stroke: paper, width: 1 };
  return [success && ring, ...body, flagged && flag].filter(Boolean);
}

export function edgeStyle(kind, look, radius, palette) {
  const width = radius < 9 ? 1.4 : 2;
  if (kind === "across") return { colour: lineColour(look, palette), width, arrow: width * 2 + 3 };
  if (kind === "message")
    return { colour: lineColour(look, palette), width: width * 0.6, dash: [5, 3] };
  if (kind === "walk") return { colour: palette.thread, width: width * 0.6, dash: [2, 3] };
  return { colour: mix(lineColour(look, palette), palette.paper, 0.55), width: width * 0.6 };
}
