// Turns the server's columns and lanes into pixels, the same for the page and for the SVG.

const MARGIN = 9;
const ROUNDNESS = 0.6;
const ROUND_STEPS = [1, 5, 10];
const MIN_LABEL_GAP = 19;
const round = (value) => Math.round(value * 10) / 10;

export class Grid {
  /** `column` and `lane` are a cell's width and height. */
  constructor(drawing, column, lane) {
    Object.assign(this, { drawing, column, lane });
    this.width = drawing.columns * column + 2 * MARGIN;
    this.height = drawing.looks.size * lane;
    const cell = Math.min(column, lane);
    this.radius = Math.min(13, cell * (cell < 18 ? 0.47 : 0.41));
  }

  static columnToFit = (drawing, width) => (width - 2 * MARGIN) / Math.max(1, drawing.columns);

  left = (column) => MARGIN + column * this.column;

  at(id) {
    const { x, y } = this.drawing.nodes[id];
    return [Math.round(this.left(x + 0.5)), Math.round((y + 0.5) * this.lane)];
  }

  /** The rounds that have room for their number, each with its middle. */
  get ticks() {
    const { rounds } = this.drawing;
    const gap = MIN_LABEL_GAP + (rounds.at(-1)?.round > 99 ? 7 : 0);
    const step = ROUND_STEPS.find((each) => each * this.column >= gap) ?? 20;
    return rounds
      .filter(({ round }, i) => round % step === 0 || i === 0)
      .map(({ round, x, width }) => ({ round, x: this.left(x + width / 2) }));
  }

  /** An edge's curve, both as vis-network's `smooth` option and as the SVG path that it draws. */
  curve({ from, to, kind }) {
    const [[x1, y1], [x2, y2]] = [this.at(from), this.at(to)];
    const [dx, dy] = [x2 - x1, y2 - y1];
    const ends = { start: [x1, y1], end: [x2, y2] };
    if (dx && dy) {
      // A long edge that ran level for long would seem to join the nodes that it passes.
      const roundness = Math.min(ROUNDNESS, (1.5 * this.column) / dx);
      const controls = [
        [x1 + roundness * dx, y1],
        [x2 - roundness * dx, y2],
      ];
      const smooth = { type: "cubicBezier", forceDirection: "horizontal", roundness };
      return withPath({ ...ends, controls, smooth });
    }
    // A straight line would seem to touch every node that it passes, so it arches over them. The
    // turns of a walk all lead to the same action, and make one straight trail.
    const length = Math.hypot(dx, dy);
    const [along, aside] = dx ? [this.column, this.lane] : [this.lane, this.column];
    const arches = length > along * 1.5 && !(dx && kind === "walk");
    const rise = arches ? Math.min(aside * 0.52, this.radius + 7) : 0;
    const roundness = Math.min(0.45, (8 * rise) / (Math.PI * length));
    const reach = ((1 + roundness) / 2) * length;
    const angle = Math.atan2(-dy, dx) + ((1 + roundness) / 2) * Math.PI;
    const controls = [[x1 + reach * Math.sin(angle), y1 + reach * Math.cos(angle)]];
    return withPath({ ...ends, controls, smooth: { type: "curvedCW", roundness } });
  }
}

function withPath(curve) {
  const { start, controls, end } = curve;
  const points = [...controls, end].map((point) => point.map(round)).join(" ");
  return { ...curve, path: `M${start} ${controls.length > 1 ? "C" : "Q"}${points}` };
}

/** The point of a curve at `t`, from 0 to 1. */
export function pointOn({ start, controls, end }, t) {
  let points = [start, ...controls, end];
  while (points.length > 1) {
    const before = points;
    points = before.slice(1).map((to, i) => to.map((v, axis) => before[i][axis] * (1 - t) + v * t));
  }
  return points[0];
}
