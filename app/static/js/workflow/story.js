// What a workflow team's lead and workers did, read from their events and the seats' turns.
import { plural, words } from "../format.js";

// "cut" is no failure: the worker that wins the episode ends so.
const STATES = {
  running: ["running", "…"],
  succeeded: ["succeeded", "✓"],
  failed: ["failed", "✕"],
  out_of_turns: ["out of turns", "!"],
  knocked_out: ["knocked out", "✕"],
  cut: ["at work when the episode was decided", "■"],
};

export const stateOf = (worker) => worker.end?.status ?? "running";
export const stateWords = (state) => STATES[state]?.[0] ?? words(state);
export const stateSign = (state) => STATES[state]?.[1] ?? "?";

export function titleOf(item) {
  const { kind, call, step, seat } = item.start;
  if (kind === "workflow_start") return `Workflow ${call}`;
  if (kind === "workflow_refused") return `A refused draft of workflow ${call}`;
  if (kind === "lead_end") return "The lead stops";
  const turns = plural(item.turns.length, "turn");
  return `${step} on ${seat}: ${stateWords(stateOf(item))}, ${turns}`;
}

/** An item is a call, a worker, a refused draft or the lead's stop. Its `id` is its first seq. */
export class Story {
  items = [];
  calls = [];
  workers = [];

  constructor(events, turns) {
    const held = new Map();
    for (const event of [...events, ...turns].sort((a, b) => a.seq - b.seq)) {
      const call = this.calls.at(-1);
      switch (event.kind) {
        case "workflow_start":
          this.calls.push(this.#open(event, { workers: [], answers: [] }));
          break;
        case "workflow_refused":
        case "lead_end":
          this.#open(event, { end: event });
          break;
        case "workflow_answer":
          call.answers.push(event);
          break;
        case "workflow_end":
          call.end = event;
          break;
        case "worker_start":
          held.set(event.seat, this.#open(event, { call, seat: event.seat }));
          for (const list of [this.workers, call.workers]) list.push(held.get(event.seat));
          break;
        case "worker_end":
          held.get(event.seat).end = event;
          held.delete(event.seat);
          break;
        case "action":
        case "lost_turn":
          held.get(event.seat)?.turns.push(event);
      }
    }
  }

  find(id) {
    return this.items.find((item) => item.id === id);
  }

  /** The worker that holds the seat at `seq`, or else its last before that, or else its first. */
  workerAt(seat, seq) {
    const own = this.workers.filter((worker) => worker.seat === seat);
    return own.findLast(({ id }) => id <= seq) ?? own[0];
  }

  #open(start, more) {
    this.items.push({ id: start.seq, start, end: null, turns: [], ...more });
    return this.items.at(-1);
  }
}

/** Whether an item is "past", "now" or "future" just after event `seq`. */
export function whenIs({ id, end }, seq) {
  return id > seq ? "future" : end && end.seq <= seq ? "past" : "now";
}
