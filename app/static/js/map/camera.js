// Which part of the world is on screen. `x` and `y` are its middle; `scale` is pixels a tile.

const MAX_SCALE = 72;
const MAX_FRAMED_SCALE = 26;
const MIN_GRID_SCALE = 0.05;
const GLIDE_MS = 260;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function boxAround(tiles) {
  const [xs, ys] = [tiles.map(({ x }) => x + 0.5), tiles.map(({ y }) => y + 0.5)];
  return [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
}

export class Camera {
  x = 0;
  y = 0;
  scale = 12;
  width = 0;
  height = 0;
  // Null for a plain grid, which has no edge.
  world = { width: 1, height: 1 };
  // Whether the world must cover the screen, though some of it is then cut off.
  fills = false;
  // The pixels at the left that are covered, and that the world need not reach.
  covered = 0;
  #goal = null;

  toScreen(x, y) {
    return [
      (x - this.x) * this.scale + this.width / 2,
      (y - this.y) * this.scale + this.height / 2,
    ];
  }

  toWorld(x, y) {
    return [
      (x - this.width / 2) / this.scale + this.x,
      (y - this.height / 2) / this.scale + this.y,
    ];
  }

  pan(dx, dy) {
    this.#jump({ x: this.x - dx / this.scale, y: this.y - dy / this.scale, scale: this.scale });
  }

  /** Keeps the world still under the screen point (x, y). */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [worldX, worldY] = this.toWorld(x, y);
    const scale = this.#allowed(this.scale * factor);
    this.#jump({
      x: worldX - (x - this.width / 2) / scale,
      y: worldY - (y - this.height / 2) / scale,
      scale,
    });
  }

  centre(x, y, scale = (this.#goal ?? this).scale) {
    this.#goal = this.#confined({ x, y, scale: this.#allowed(scale) });
  }

  scaleToFrame(tiles, margin) {
    const [left, right, top, bottom] = boxAround(tiles);
    const room = (size) => Math.max(size - 2 * margin, size / 2);
    return Math.min(
      room(this.width) / (right - left),
      room(this.height) / (bottom - top),
      MAX_FRAMED_SCALE,
    );
  }

  /** Aims at tiles, with `margin` pixels around them. Unless `exactly`, a fair view is kept. */
  frame(tiles, margin, exactly) {
    if (!tiles.length) return;
    const [left, right, top, bottom] = boxAround(tiles);
    const scale = this.scaleToFrame(tiles, margin);
    const now = this.#goal ?? this;
    const holds = (low, high, middle, size) =>
      Math.max(middle - low, high - middle) * now.scale <= size / 2 - margin / 2;
    const fair = holds(left, right, now.x, this.width) && holds(top, bottom, now.y, this.height);
    if (exactly || !fair || scale > now.scale * 1.35)
      this.centre((left + right) / 2, (top + bottom) / 2, scale);
  }

  /** Glides towards its aim for `elapsed` milliseconds, and says whether there is further to go. */
  advance(elapsed) {
    const goal = this.#goal;
    if (!goal) return false;
    const share = 1 - Math.exp(-elapsed / GLIDE_MS);
    for (const key of ["x", "y", "scale"]) this[key] += (goal[key] - this[key]) * share;
    const pixelsOff = Math.hypot(goal.x - this.x, goal.y - this.y) * this.scale;
    if (pixelsOff < 1 && Math.abs(goal.scale / this.scale - 1) < 0.003) this.#jump(goal);
    return this.#goal !== null;
  }

  #jump(view) {
    Object.assign(this, this.#confined(view));
    this.#goal = null;
  }

  #allowed(scale) {
    if (!this.world) return clamp(scale, MIN_GRID_SCALE, MAX_SCALE);
    const whole = Math[this.fills ? "max" : "min"](
      this.width / this.world.width,
      this.height / this.world.height,
    );
    return clamp(scale, Math.min(whole, MAX_FRAMED_SCALE), MAX_SCALE);
  }

  #confined({ x, y, scale }) {
    if (!this.world) return { x, y, scale };
    const within = (value, screen, world) => {
      const half = screen / scale / 2;
      return half * 2 >= world ? world / 2 : clamp(value, half, world - half);
    };
    const spare = this.covered / scale;
    return {
      x: within(x + spare, this.width, this.world.width + spare) - spare,
      y: within(y, this.height, this.world.height),
      scale,
    };
  }
}
