// A seat's fog: dark where it has never looked, dimmed where it has, and clear within its sight.
import { block, oval } from "./brush.js";

export const FOG = "#1a2030";
const MAX_MASK_PIXELS = 768;

function fade(ctx, x, y, from, to, inner, outer) {
  const gradient = ctx.createRadialGradient(x, y, from, x, y, to);
  gradient.addColorStop(0, inner);
  gradient.addColorStop(1, outer);
  return gradient;
}

export class Fog {
  #mask = document.createElement("canvas");
  #lookouts = null;
  #cleared = 0;

  /** `eye` is the tile, perhaps between two, on which the seat is drawn. */
  draw(ctx, camera, { lookouts, things, viewer }, eye) {
    const { width, height } = camera.world;
    this.#clear(lookouts, width, height);
    const [left, top] = camera.toScreen(0, 0);
    ctx.drawImage(
      this.#mask,
      left - 1,
      top - 1,
      width * camera.scale + 2,
      height * camera.scale + 2,
    );
    const [x, y] = camera.toScreen(eye[0] + 0.5, eye[1] + 0.5);
    const { hp, retired } = things.get(viewer);
    const reach = ((retired || hp === 0 ? 0 : lookouts.at(-1).radius) + 0.5) * camera.scale;
    const dimming = fade(ctx, x, y, reach - 0.4 * camera.scale, reach, `${FOG}00`, `${FOG}99`);
    block(ctx, dimming, 0, 0, camera.width, camera.height);
  }

  #clear(lookouts, width, height) {
    const ctx = this.#mask.getContext("2d");
    if (lookouts !== this.#lookouts) {
      const scale = Math.max(1, Math.min(6, Math.floor(MAX_MASK_PIXELS / Math.max(width, height))));
      Object.assign(this.#mask, { width: width * scale, height: height * scale });
      ctx.scale(scale, scale);
      block(ctx, FOG, 0, 0, width, height);
      ctx.globalCompositeOperation = "destination-out";
      [this.#lookouts, this.#cleared] = [lookouts, 0];
    }
    for (const { x, y, radius } of lookouts.slice(this.#cleared)) {
      const hole = fade(ctx, x + 0.5, y + 0.5, radius, radius + 1, "#000", "#0000");
      oval(ctx, hole, x + 0.5, y + 0.5, radius + 1);
    }
    this.#cleared = lookouts.length;
  }
}
