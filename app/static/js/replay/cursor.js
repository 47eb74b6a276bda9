// Where the replay stands, and its clock. A moment is the start, just after a turn, or the end.

export const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];
const TURN_MS = 600;
// After a stall, such as a hidden tab, play goes on from where it was.
const MAX_FRAME_MS = 250;

const isTurn = ({ kind }) => kind === "action" || kind === "lost_turn";

/** Sends "move" when the moment changes, and "pace" when `playing` or `speed` does. */
export class Cursor extends EventTarget {
  index = 0;
  playing = false;
  speed = 1;
  #frame = 0;
  #indexOfSeq;

  constructor(events) {
    super();
    const turns = events.filter(isTurn);
    const lastRound = events.findLast(({ round }) => round != null)?.round ?? 0;
    this.actions = turns.filter(({ kind }) => kind === "action");
    this.moments = [
      { seq: events[0].seq, round: 0, turn: null },
      ...turns.map((turn) => ({ seq: turn.seq, round: turn.round, turn })),
      { seq: Infinity, round: lastRound, turn: null },
    ];
    this.last = this.moments.length - 1;
    this.#indexOfSeq = new Map(this.moments.map(({ seq }, index) => [seq, index]));
  }

  get moment() {
    return this.moments[this.index];
  }

  /** The number of the action on show, or null. */
  get action() {
    return this.moment.turn?.number ?? null;
  }

  indexOfSeq = (seq) => this.#indexOfSeq.get(seq);
  indexOfAction = (number) => this.indexOfSeq(this.actions[number]?.seq);

  /** Pauses, and goes to a moment. */
  go(index) {
    this.pause();
    if (index != null) this.#move(index);
  }

  goToAction = (number) => this.go(this.indexOfAction(number));

  /** Goes in the direction `by` to the first moment that fits, if there is one. */
  #find(by, fits) {
    let index = this.index + by;
    while (this.moments[index] && !fits(this.moments[index], index)) index += by;
    this.go(this.moments[index] ? index : null);
  }

  stepAction(by) {
    this.#find(by, ({ turn }) => turn?.kind !== "lost_turn");
  }

  /** To the first turn of the next round, or of the one before. */
  stepRound(by) {
    const from = this.moment;
    const opens = (round, index) => this.moments[index - 1].round !== round;
    this.#find(
      by,
      ({ turn, round }, index) =>
        !turn || (opens(round, index) && (round !== from.round || !from.turn)),
    );
  }

  /** To another turn of one seat, lost turns included. Without a seat, to any turn. */
  stepTurn(by, seat) {
    this.#find(by, ({ turn }) => turn && (!seat || turn.seat === seat));
  }

  toggle() {
    if (this.playing) return this.pause();
    if (this.index === this.last) this.#move(0);
    this.#setPace(true, this.speed);
    let [before, owed] = [performance.now(), 1];
    const tick = (now) => {
      owed += (Math.max(0, Math.min(MAX_FRAME_MS, now - before)) * this.speed) / TURN_MS;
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

  setSpeed(speed) {
    if (SPEEDS.includes(speed)) this.#setPace(this.playing, speed);
  }

  #setPace(playing, speed) {
    [this.playing, this.speed] = [playing, speed];
    this.dispatchEvent(new Event("pace"));
  }

  #move(index) {
    const within = Math.max(0, Math.min(this.last, index));
    if (within === this.index) return;
    this.index = within;
    this.dispatchEvent(new Event("move"));
  }
}
