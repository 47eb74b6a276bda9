// What lies behind the nodes: lanes, the round on show, and the picked node's lit ancestors.
// It has a canvas of its own, so that moving the replay does not redraw the whole network.
import { block, edge, line, oval } from "../map/brush.js";

export function drawBackdrop(canvas, grid, palette, view, { round, ancestry }) {
  const ratio = devicePixelRatio;
  const { left, top, width, height } = view;
  Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
  const ctx = canvas.getContext("2d");
  ctx.setTransform(ratio, 0, 0, ratio, -left * ratio, -top * ratio);
  const { drawing, lane, column, radius } = grid;
  for (let i = 1; i < drawing.looks.size; i += 2)
    block(ctx, palette.band, left, i * lane, width, lane);
  for (const { x } of grid.ticks) {
    const sharp = Math.round(x + column / 2) + 0.5;
    if (x > left && x < left + width) line(ctx, palette.rule, 1, sharp, 0, sharp, grid.height);
  }
  const now = drawing.rounds.find((each) => each.round === round);
  if (now) block(ctx, `${palette.cursor}1c`, grid.left(now.x), 0, now.width * column, grid.height);

  const x = (id) => grid.at(id)[0];
  const shows = (first, last) => x(last) > left - column && x(first) < left + width + column;
  const spread = Math.max(2.2, radius * 0.3);
  ctx.lineCap = "round";
  for (const each of ancestry?.edges ?? []) {
    if (shows(each.from, each.to) && drawing.edgeKind(each) !== "walk")
      edge(ctx, palette.glow, spread * 1.5, new Path2D(grid.curve(each).path));
  }
  for (const id of ancestry?.nodes ?? []) {
    if (shows(id, id)) oval(ctx, palette.glow, ...grid.at(id), radius + spread);
  }
}
