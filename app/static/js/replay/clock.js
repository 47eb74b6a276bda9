// @ts-check
// A position from 0 to `last`, which can be set, played and paused.

export const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];
// After a stall, such as a hidden tab, play goes on from where it was.
const MAX_FRAME_MS = 250;

/** Sends "move" when `index` changes, and "pace" when `playing` or `speed` does. */
export class Clock extends EventTarget {
  index = 0;
  playing = false;
  speed = 1;
  #frame = 0;
  #stepMs;

  /** @param {number} last @param {number} stepMs How long one step takes at speed 1. */
  constructor(last, stepMs) {
    super();
    this.last = last;
    this.#stepMs = stepMs;
  }

  /** Pauses, and goes to a position. @param {number | null | undefined} index */
  go(index) {
    this.pause();
    if (index != null) this.#move(index);
  }

  toggle() {
    if (this.playing) return this.pause();
    if (this.index === this.last) this.#move(0);
    this.#setPace(true, this.speed);
    let [before, owed] = [performance.now(), 1];
    const tick = (/** @type {number} */ now) => {
      owed += (Math.max(0, Math.min(MAX_FRAME_MS, now - before)) * this.speed) / this.#stepMs;
      const due = Math.floor(owed);
      [before, owed] = [now, owed - due];
      this.#frame = requestAnimationFrame(tick);
      this.#move(this.index + due);
      if (this.index === this.last) this.pause();
    };
    this.#frame = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    if (this.playing) this.#setPace(false, this.speed);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    if (SPEEDS.includes(speed)) this.#setPace(this.playing, speed);
  }

  /** @param {boolean} playing @param {number} speed */
  #setPace(playing, speed) {
    [this.playing, this.speed] = [playing, speed];
    this.dispatchEvent(new Event("pace"));
  }

  /** @param {number} index */
  #move(index) {
    const within = Math.max(0, Math.min(this.last, index));
    if (within === this.index) return;
    this.index = within;
    this.dispatchEvent(new Event("move"));
  }
}
