// Draws icons on a canvas. Their paths are intricate, so each size and colour is filled only once.
import { iconPath } from "../icons.js";

const MAX_SPRITES = 1500;
const sprites = new Map();

function spriteOf(icon, colour, pixels) {
  const key = `${icon} ${colour} ${pixels}`;
  if (!sprites.has(key)) {
    if (sprites.size >= MAX_SPRITES) sprites.clear();
    const canvas = Object.assign(document.createElement("canvas"), {
      width: pixels,
      height: pixels,
    });
    const ctx = canvas.getContext("2d");
    ctx.scale(pixels / 512, pixels / 512);
    ctx.fillStyle = colour;
    ctx.fill(new Path2D(iconPath(icon)));
    sprites.set(key, canvas);
  }
  return sprites.get(key);
}

/** Draws an icon `size` across, centred on (x, y), on whole device pixels so that it is sharp. */
export function drawIcon(ctx, icon, colour, x, y, size) {
  const ratio = devicePixelRatio;
  const pixels = Math.max(1, Math.round(size * ratio));
  const [left, top] = [x, y].map((middle) => Math.round(middle * ratio - pixels / 2) / ratio);
  ctx.drawImage(spriteOf(icon, colour, pixels), left, top, pixels / ratio, pixels / ratio);
}
