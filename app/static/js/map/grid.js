// The ground of an episode that came without a map: a plain grid, with its coordinates.
import { block, line } from "./brush.js";
import { font } from "./type.js";

const TONES = {
  light: { ground: "#efece2", fine: "#e2ded0", bold: "#cdc7b5", figures: "#6f6c60" },
  dark: { ground: "#1c212b", fine: "#252b37", bold: "#363e4e", figures: "#929aab" },
};
const MIN_CELL = 12;

function* multiples(step, from, to) {
  for (let n = Math.ceil(from / step); n * step <= to; n++) yield n * step;
}

export function drawGrid(ctx, camera, { dark, small }) {
  const { ground, fine, bold, figures } = TONES[dark ? "dark" : "light"];
  const { width, height, scale } = camera;
  const [[left, top], [right, bottom]] = [camera.toWorld(0, 0), camera.toWorld(width, height)];
  const cell = 5 ** Math.max(0, Math.ceil(Math.log(MIN_CELL / scale) / Math.log(5)));
  const across = (x) => Math.round(camera.toScreen(x, 0)[0]) + 0.5;
  const down = (y) => Math.round(camera.toScreen(0, y)[1]) + 0.5;
  block(ctx, ground, 0, 0, width + 1, height + 1);
  for (const [step, colour] of [
    [cell, fine],
    [cell * 5, bold],
  ]) {
    for (const x of multiples(step, left, right))
      line(ctx, colour, 1, across(x), 0, across(x), height);
    for (const y of multiples(step, top, bottom)) line(ctx, colour, 1, 0, down(y), width, down(y));
  }
  if (small) return;
  ctx.save();
  Object.assign(ctx, { font: font(10), fillStyle: figures, textAlign: "left" });
  for (const x of multiples(cell * 5, left + 30 / scale, right)) ctx.fillText(x, across(x) + 4, 9);
  for (const y of multiples(cell * 5, top + 16 / scale, bottom)) ctx.fillText(y, 4, down(y) + 9);
  ctx.restore();
}
