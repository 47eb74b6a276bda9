// A whole log that can be shown at any moment. It keeps one Episode, and moves it back and forth.
import { Episode } from "./fold.js";

const SNAPSHOT_EVERY = 200;
// These only ever grow, so a snapshot needs no more than their lengths.
const LISTS = ["turns", "messages", "warnings", "lookouts", "workflow"];

const copySight = (sight) => new Map([...sight].map(([seat, seen]) => [seat, new Set(seen)]));

export class Timeline {
  #events;
  #applied = 1;
  #snapshots = [];
  #whole;

  /** `events` begin with the start. Their seqs rise, and may have gaps. */
  constructor(events, viewer = null) {
    this.#events = events;
    this.episode = new Episode(events[0], viewer);
    for (; this.#applied <= events.length; this.#applied++) {
      if ((this.#applied - 1) % SNAPSHOT_EVERY === 0) this.#snapshots.push(this.#snapshot());
      if (this.#applied === events.length) break;
      this.episode.apply(events[this.#applied]);
    }
    this.#whole = Object.fromEntries(LISTS.map((name) => [name, [...this.episode[name]]]));
  }

  /** The episode just after event `seq`. It is the same object every time. */
  at(seq) {
    this.seek(seq);
    return this.episode;
  }

  /** Moves to just after event `seq`. Gives the events that led there, or null after a jump. */
  seek(seq) {
    const wanted = this.#countUpTo(seq);
    const jumps = wanted < this.#applied || wanted - this.#applied > SNAPSHOT_EVERY;
    if (jumps) this.#restore(Math.floor((wanted - 1) / SNAPSHOT_EVERY));
    const events = this.#events.slice(this.#applied, wanted);
    for (const event of events) this.episode.apply(event);
    this.#applied = wanted;
    return jumps ? null : events;
  }

  #countUpTo(seq) {
    let [low, high] = [1, this.#events.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#events[middle].seq <= seq) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #snapshot() {
    const { seq, round, achieved, waiting, pace, end, things, lastTurns, sight } = this.episode;
    return {
      plain: { seq, round, achieved, waiting, pace, end },
      things: new Map(things),
      lastTurns: new Map(lastTurns),
      working: new Map(this.episode.working),
      sight: copySight(sight),
      lengths: LISTS.map((name) => this.episode[name].length),
    };
  }

  #restore(index) {
    const { plain, things, lastTurns, working, sight, lengths } = this.#snapshots[index];
    const { episode } = this;
    Object.assign(episode, plain, {
      things: new Map(things),
      lastTurns: new Map(lastTurns),
      working: new Map(working),
      sight: copySight(sight),
      // The fog starts afresh for another array, and the feeds keep their rows for the same one.
      lookouts: [],
    });
    LISTS.forEach((name, i) => {
      const list = episode[name];
      while (list.length < lengths[i]) list.push(this.#whole[name][list.length]);
      list.length = lengths[i];
    });
    this.#applied = index * SNAPSHOT_EVERY + 1;
  }
}
