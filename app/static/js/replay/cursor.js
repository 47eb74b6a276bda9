// Where the replay stands, and its clock. A moment is the start, just after a turn, or the end.
import { Clock } from "./clock.js";

const TURN_MS = 600;

const isTurn = ({ kind }) => kind === "action" || kind === "lost_turn";

export class Cursor extends Clock {
  #indexOfSeq;

  constructor(events) {
    const turns = events.filter(isTurn);
    super(turns.length + 1, TURN_MS);
    const lastRound = events.findLast(({ round }) => round != null)?.round ?? 0;
    this.lastSeq = events.at(-1).seq;
    this.actions = turns.filter(({ kind }) => kind === "action");
    this.moments = [
      { seq: events[0].seq, round: 0, turn: null },
      ...turns.map((turn) => ({ seq: turn.seq, round: turn.round, turn })),
      { seq: Infinity, round: lastRound, turn: null },
    ];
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
  /** The first moment that shows this event. A round's end shows at the turn after it. */
  indexFrom = (seq) => this.indexOfSeq(seq) ?? this.moments.findIndex((each) => each.seq > seq);
  indexOfAction = (number) => this.indexOfSeq(this.actions[number]?.seq);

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
}
