// What is under way on the map: walks, and the cues that follow them. Times are milliseconds.

const STEP_MS = 85;
const MAX_WALK_MS = 950;
const CUE_MS = 1100;
const CUE_GAP_MS = 220;
const MAX_CUES = 60;

export class Motion {
  #tiles = new Map();
  #walks = new Map();
  #cues = [];

  /** Puts everything where the state has it, at once. */
  settle(things) {
    this.#tiles = new Map([...things].map(([id, { x, y }]) => [id, [x, y]]));
    this.#walks.clear();
    this.#cues = [];
  }

  /** Starts to show a delta that `things` already include. */
  play({ effects = {}, paths = {}, cues = [] }, things, now) {
    for (const [id, path] of Object.entries(paths)) {
      const tiles = [...this.#restOfWalk(id, now), ...path];
      const lasts = Math.min(MAX_WALK_MS, tiles.length * STEP_MS);
      if (tiles.length > 1) this.#walks.set(id, { tiles, begins: now, ends: now + lasts });
    }
    for (const id of Object.keys({ ...effects, ...paths })) {
      if (things.has(id)) this.#tiles.set(id, [things.get(id).x, things.get(id).y]);
    }
    cues.forEach((cue, i) => {
      const arrivals = [cue.source, cue.target].map((id) => this.#walks.get(id)?.ends ?? now);
      this.#cues.push({ ...cue, begins: Math.max(now, ...arrivals) + Math.min(i, 4) * CUE_GAP_MS });
    });
    this.#cues = this.#cues.slice(-MAX_CUES);
  }

  /** Forgets what is over, and says whether anything is left. */
  advance(now) {
    for (const [id, walk] of this.#walks) if (walk.ends <= now) this.#walks.delete(id);
    this.#cues = this.#cues.filter((cue) => cue.begins + CUE_MS > now);
    return this.#walks.size > 0 || this.#cues.length > 0;
  }

  /** The tiles that a thing has yet to walk, starting with where it is now, between two. */
  route(id, now) {
    return this.#walks.has(id) ? this.#restOfWalk(id, now) : null;
  }

  /** The cues on show, each with its `progress` from 0 to 1. */
  cues(now) {
    const begun = this.#cues.filter((cue) => cue.begins <= now);
    return begun.map((cue) => ({ ...cue, progress: (now - cue.begins) / CUE_MS }));
  }

  #restOfWalk(id, now) {
    const walk = this.#walks.get(id);
    if (!walk || walk.ends <= now) return this.#tiles.has(id) ? [this.#tiles.get(id)] : [];
    const { tiles, begins, ends } = walk;
    const along = (Math.max(0, now - begins) / (ends - begins)) * (tiles.length - 1);
    const index = Math.floor(along);
    const [from, to] = [tiles[index], tiles[index + 1]];
    // Tiles that are no neighbours lie either side of a portal, and nothing walks between them.
    const share = Math.hypot(to[0] - from[0], to[1] - from[1]) > 1.5 ? 0 : along - index;
    return [
      from.map((value, axis) => value + (to[axis] - value) * share),
      ...tiles.slice(index + 1),
    ];
  }
}
