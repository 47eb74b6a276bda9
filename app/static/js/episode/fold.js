// An episode as far as its events have been applied. It knows no rules, network or page.
import { looksOf } from "../looks.js";
import { noteTransmission } from "./channel.js";
import { surprisesAfter } from "./surprises.js";

const PACES = { pause: "paused", step: "stepping", play: "playing", resume: "playing" };

export const isOfWorkflow = ({ kind }) => /^(workflow|worker|lead)_/.test(kind);

export class Episode {
  /** `viewer` is the seat that the events were filtered for, or null for the whole world. */
  constructor(start, viewer = null) {
    this.start = start;
    this.viewer = viewer;
    this.seq = start.seq;
    this.round = 0;
    this.looks = looksOf(start.seats);
    this.things = new Map();
    this.sight = new Map([...this.looks.keys()].map((seat) => [seat, new Set()]));
    // Null when progress is withheld, as it is from a seat.
    this.achieved = start.achieved?.length ? start.achieved : null;
    this.turns = [];
    this.lastTurns = new Map();
    this.messages = [];
    this.warnings = [];
    // In a workflow team: the events of its lead and workers, and each seat's worker, by its start.
    this.workflow = [];
    this.working = new Map();
    // Every tile from which the viewer has looked around.
    this.lookouts = [];
    // Those who have yet to take their turn in this round, in order.
    this.waiting = [];
    // "playing", "paused", or "stepping" until the one turn that a step grants is taken.
    this.pace = "playing";
    this.end = null;
    this.#change({ effects: start.state, sight: start.sight });
  }

  /** The episode after `events`, the first of which is its start. To seek back, fold again. */
  static of(events, viewer = null) {
    const episode = new Episode(events[0], viewer);
    for (const event of events.slice(1)) episode.apply(event);
    return episode;
  }

  apply(event) {
    this.seq = event.seq;
    if (event.delta) this.#change(event.delta);
    for (const message of event.heard ?? [])
      this.messages.push({ ...message, seq: event.seq, heardIn: event.round });
    if (event.message) this.messages.push({ ...event.message, seq: event.seq });
    noteTransmission(this.messages, event);
    if (isOfWorkflow(event)) this.workflow.push(event);
    switch (event.kind) {
      case "round_start":
        this.round = event.round;
        this.waiting = event.seats ?? [];
        break;
      case "action":
      case "lost_turn":
        if (this.pace === "stepping") this.pace = "paused";
        this.turns.push(event);
        this.lastTurns.set(event.seat, event);
        this.waiting = this.waiting.filter((seat) => seat !== event.seat);
        break;
      case "round_end":
        this.waiting = [];
        for (const notice of surprisesAfter(this.start, event.round))
          this.messages.push({ ...notice, seq: event.seq });
        break;
      case "worker_start":
        this.working.set(event.seat, event);
        break;
      case "worker_end":
        this.working.delete(event.seat);
        break;
      case "control":
        this.#control(event);
        break;
      case "end":
        this.end = event;
        break;
    }
  }

  /** The seats whose choice is awaited. A seat's view cannot tell when others have acted. */
  get thinking() {
    if (this.end || this.pace === "paused" || this.viewer) return [];
    const waiting = this.waiting.filter((seat) => !this.isUnmanned(seat));
    return this.start.order === "simultaneous" ? waiting : waiting.slice(0, 1);
  }

  /** In a workflow team, a seat with no worker takes no turn. */
  isUnmanned(seat) {
    return Boolean(this.start.lead) && !this.working.has(seat);
  }

  /** False for what the viewer only remembers. */
  inSight(id) {
    return !this.viewer || id === this.viewer || this.sight.get(this.viewer).has(id);
  }

  #control({ command, note }) {
    if (command === "warning" && !this.warnings.includes(note)) this.warnings.push(note);
    if (command === "resume") this.end = null;
    this.pace = PACES[command] ?? this.pace;
  }

  #change({ effects, sight, achieved }) {
    for (const [id, fields] of Object.entries(effects ?? {})) {
      const thing = { ...this.things.get(id), ...fields };
      this.things.set(id, thing);
      if (id === this.viewer && ("x" in fields || "y" in fields)) {
        this.lookouts.push({ x: thing.x, y: thing.y, radius: thing.sight });
      }
    }
    for (const [seat, entries] of Object.entries(sight ?? {})) {
      const seen = this.sight.get(seat);
      for (const entry of entries) seen[entry[0] === "+" ? "add" : "delete"](entry.slice(1));
    }
    this.achieved = achieved ?? this.achieved;
  }
}
