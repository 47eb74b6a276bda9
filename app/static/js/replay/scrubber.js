// The bar that shows where the replay stands, marked with checkpoints, hand-overs and findings.
import { fill, h } from "../dom.js";
import { surprisesAfter } from "../episode/surprises.js";
import { callOf } from "../episode/wording.js";
import { words } from "../format.js";

// Marks of one kind that are nearer than this share of the bar would lie on top of each other.
const GRAIN = 1 / 250;

function checkpointMarks(events, cursor) {
  const { checkpoints } = events[0];
  const marks = [];
  let [before, index] = [events[0].achieved, 0];
  for (const { seq, delta } of events) {
    if (!delta?.achieved) continue;
    // What the end of a round brings about first shows at the moment after it.
    while (cursor.moments[index].seq < seq) index++;
    checkpoints.forEach(({ text, required }, i) => {
      if (before[i] < required && delta.achieved[i] >= required)
        marks.push({ kind: "checkpoint", index, text: `Checkpoint met: ${words(text)}` });
    });
    before = delta.achieved;
  }
  return marks;
}

function handOverMarks({ seats }, cursor) {
  const isHandOver = ({ kind, target }) => kind === "give" && Object.hasOwn(seats, target);
  return cursor.actions
    .filter(({ delta }) => delta.cues?.some(isHandOver))
    .map((action) => ({
      kind: "hand-over",
      index: cursor.indexOfSeq(action.seq),
      text: `Hand-over by ${action.seat}: ${callOf(action)}`,
    }));
}

function eventMarks(events, cursor) {
  return events
    .filter(({ kind }) => kind === "round_end")
    .flatMap(({ round, seq }) =>
      surprisesAfter(events[0], round).map(({ text }) => ({
        kind: "event",
        index: cursor.indexFrom(seq),
        text: `Event after round ${round}: ${text}`,
      })),
    );
}

function forkMarks({ fork }, cursor) {
  if (!fork) return [];
  // A fork that has not reached its first action yet has only the kept ones.
  const index = fork.kept_turns == null ? cursor.indexOfAction(fork.at) : fork.kept_turns + 1;
  const text = "Forked here: the turns before this one are kept";
  return [{ kind: "fork", index: Math.min(index ?? Infinity, cursor.last), text }];
}

export class Scrubber {
  #cursor;
  #marks;
  #fixed;
  #layer = h("div", { class: "scrubber-marks", "aria-hidden": "true" });

  constructor(cursor, events) {
    this.#cursor = cursor;
    this.#marks = this.#fixed = [
      ...forkMarks(events[0], cursor),
      ...handOverMarks(events[0], cursor),
      ...checkpointMarks(events, cursor),
      ...eventMarks(events, cursor),
    ];
    const attributes = {
      class: "scrubber",
      role: "slider",
      tabindex: 0,
      "aria-label": "Moment of the episode",
      "aria-valuemin": 0,
      "aria-valuemax": cursor.last,
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) =>
        this.element.hasPointerCapture(event.pointerId) && this.#drag(event),
    };
    const track = h("div", { class: "scrubber-track" });
    this.element = h("div", attributes, track, this.#layer, h("div", { class: "scrubber-thumb" }));
    this.#drawMarks();
  }

  /** `text` says the moment in words. */
  update(text) {
    const { index, last } = this.#cursor;
    this.element.style.setProperty("--played", index / last);
    this.element.setAttribute("aria-valuenow", index);
    this.element.setAttribute("aria-valuetext", text);
  }

  showFindings(findings) {
    const marks = findings.map(({ action, seq, seat, title }) => ({
      kind: action === null ? "setback" : "finding",
      index: this.#cursor.indexFrom(seq),
      text: `Finding about ${seat}: ${title}`,
    }));
    this.#marks = [...this.#fixed, ...marks];
    this.#drawMarks();
  }

  /** Goes to the next mark in the direction `by`. */
  stepMark(by) {
    const ahead = this.#marks.map(({ index }) => (index - this.#cursor.index) * by);
    const nearest = ahead.reduce((least, gap) => (gap > 0 && gap < least ? gap : least), Infinity);
    if (nearest < Infinity) this.#cursor.go(this.#cursor.index + nearest * by);
  }

  #drawMarks() {
    const spotOf = ({ kind, index }) => `${kind} ${Math.round(index / this.#cursor.last / GRAIN)}`;
    const elements = [...Map.groupBy(this.#marks, spotOf).values()].map((marks) => {
      const [{ kind, index, text }, others] = [marks[0], marks.length - 1];
      const title = others ? `${text} (and ${others} more)` : text;
      const mark = h("span", { class: `mark mark-${kind}`, title, "data-index": index });
      mark.style.left = `${(100 * index) / this.#cursor.last}%`;
      return mark;
    });
    fill(this.#layer, elements);
  }

  #press(event) {
    if (event.button !== 0) return;
    const { index } = event.target.dataset;
    if (index) return this.#cursor.go(Number(index));
    this.element.setPointerCapture(event.pointerId);
    this.#drag(event);
  }

  #drag({ clientX }) {
    const { left, width } = this.element.getBoundingClientRect();
    this.#cursor.go(Math.round(((clientX - left) / width) * this.#cursor.last));
  }
}
