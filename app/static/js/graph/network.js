// Draws nodes and edges with vis-network. It is given only the part of the graph near the screen.
import { block, edge, oval, polygon } from "../map/brush.js";
import { drawIcon } from "../map/sprites.js";
import { edgeStyle, shapesOf } from "./style.js";

// The length of vis-network's arrowhead, before `scaleFactor`.
const VIS_ARROW = 15;

function paint(ctx, shapes, x, y) {
  for (const { circle, square, points, icon, name, fill, opacity, stroke, width, dash } of shapes) {
    ctx.globalAlpha = opacity ?? 1;
    if (icon) drawIcon(ctx, name, fill, x, y, icon);
    if (circle) oval(ctx, fill, x, y, circle);
    if (square) block(ctx, fill, x - square, y - square, square * 2, square * 2, 2);
    if (points) polygon(ctx, fill, ...points.flatMap(([dx, dy]) => [x + dx, y + dy]));
    ctx.globalAlpha = 1;
    if (!stroke) continue;
    ctx.closePath();
    ctx.setLineDash(dash ?? []);
    edge(ctx, stroke, width);
  }
}

export class Network {
  #host;
  #vis = null;
  #held = null;
  #size = "";

  constructor(host) {
    this.#host = host;
  }

  /** `view` is the box on screen, in the grid's pixels. */
  draw(grid, palette, { left, top, width, height }) {
    this.#vis ??= new globalThis.vis.Network(this.#host, {}, grid.drawing.options);
    // The lanes around it take the focus and the keys.
    this.#host.firstChild.removeAttribute("tabindex");
    const size = [width, height, devicePixelRatio].join();
    if (size !== this.#size) this.#vis.setSize(`${width}px`, `${height}px`);
    this.#size = size;
    const held = this.#held;
    const holds = held?.grid === grid && held.from <= left && left + width <= held.to;
    if (!holds || held.palette !== palette)
      this.#hold({ grid, palette, from: left - width / 3, to: left + (width * 4) / 3 });
    this.#vis.moveTo({ position: { x: left + width / 2, y: top + height / 2 }, scale: 1 });
    this.#vis.redraw();
  }

  #hold(held) {
    const { grid, palette, from, to } = (this.#held = held);
    const { drawing, radius } = grid;
    const x = (id) => grid.at(id)[0];
    const reaches = (first, last) => x(last) >= from - radius && x(first) <= to + radius;
    const edges = drawing.edges.filter((each) => reaches(each.from, each.to));
    const ids = new Set([
      ...drawing.nodes.map(({ id }) => id).filter((id) => reaches(id, id)),
      ...edges.flatMap((each) => [each.from, each.to]),
    ]);
    const node = (id) => {
      const [[atX, atY], mark] = [grid.at(id), drawing.mark(id)];
      const shapes = shapesOf(mark, radius, palette);
      const size = radius + (mark.success ? 3 : 0);
      const ctxRenderer = ({ ctx }) => ({
        drawNode: () => paint(ctx, shapes, atX, atY),
        nodeDimensions: { width: size * 2, height: size * 2 },
      });
      return { id, x: atX, y: atY, shape: "custom", size, ctxRenderer };
    };
    const link = (each) => {
      const { look } = drawing.mark(each.from);
      const style = edgeStyle(drawing.edgeKind(each), look, radius, palette);
      const scaleFactor = Math.max(0.1, ((style.arrow ?? 0) - 2 * style.width) / VIS_ARROW);
      return {
        from: each.from,
        to: each.to,
        color: style.colour,
        width: style.width,
        dashes: style.dash ?? false,
        arrows: { to: { enabled: Boolean(style.arrow), scaleFactor } },
        smooth: { enabled: true, ...grid.curve(each).smooth },
      };
    };
    this.#vis.setData({
      // Success rings are wider than a cell, and go over their neighbours.
      nodes: [...ids].map(node).sort((a, b) => a.size - b.size),
      edges: edges.map(link).sort((a, b) => a.width - b.width),
    });
  }
}
