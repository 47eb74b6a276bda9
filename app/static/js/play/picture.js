// What a seat knows, put together from its observations. The map and panes take it for an Episode.
import { looksOf } from "../looks.js";
import { affordable } from "./cost.js";

// An observation gives these only in the engine's words. The page's tests hold the two together.
export const isRefusal = (result) => /^Refused\b/.test(result ?? "");
export const isLost = (result) => /^Turn lost\b/.test(result ?? "");
export const ruinsIn = (notice) =>
  notice.match(/Ruined for good: ([^.]+)\./)?.[1].split(", ") ?? [];

function turnOf(seat, { observation: { round }, call }, told) {
  const result = [told?.last_result, ...(told?.notices ?? [])].filter(Boolean).join("\n");
  if (!call || isLost(result))
    return { kind: "lost_turn", seat, round, reason: result || "The deadline passed." };
  const outcome = isRefusal(result) ? "refused" : "done";
  return { kind: "action", seat, round, tool: call.tool, args: call.args, outcome, result };
}

export class Picture {
  round = 0;
  things = new Map();
  lookouts = [];
  messages = [];
  turns = [];
  lastTurns = new Map();
  thinking = [];
  end = null;
  /** The newest observation, or null. */
  now = null;
  #inSight = new Set();
  #sight;
  // Where the seat is drawn, in a stationary task.
  #place;

  constructor({ seat, team, channel }, { rows, places, terrain, sight, stationary, team: placed }) {
    const seats = Object.fromEntries(Object.entries(team).map(([id, role]) => [id, { role }]));
    // Who plays the other seats is not this one's to know.
    Object.assign(seats[seat], { agent: "remote", label: "remote" });
    this.start = { scenario: { map: { rows, places }, task: { stationary } }, terrain, seats, channel };
    for (const [id, other] of Object.entries(placed)) if (id !== seat) this.things.set(id, other);
    this.#place = placed[seat];
    this.viewer = seat;
    this.looks = looksOf(seats);
    this.#sight = sight;
  }

  get me() {
    return this.things.get(this.viewer);
  }

  inSight(id) {
    return id === this.viewer || this.#inSight.has(id);
  }

  /** Takes all that a Line holds. */
  absorb({ turns, lastResult, knockedOut }) {
    for (const { observation } of turns) if (observation.round > this.round) this.#see(observation);
    const { viewer: sender } = this;
    if (knockedOut && this.me) this.things.set(sender, { ...this.me, hp: 0 });
    const taken = turns.map(
      (turn, i) =>
        turn.call !== undefined &&
        turnOf(sender, turn, turns[i + 1]?.observation ?? { last_result: lastResult }),
    );
    this.turns = taken.filter(Boolean);
    this.lastTurns.set(sender, this.turns.at(-1));
    const messages = turns.flatMap(({ observation: { chat: heard, round, allowance } }, i) => {
      const chat = heard.map((message) => ({ ...message, heardIn: round }));
      const { tool, args, outcome } = taken[i];
      if (tool !== "chat" || outcome === "refused") return chat;
      const text = String(args.message);
      const paid = allowance != null && affordable(text, allowance, this.start.channel);
      return [...chat, { round, sender, to: args.to ?? null, text, ...paid }];
    });
    // The chat pane keeps its place only while it is given the same array.
    if (messages.length !== this.messages.length) this.messages = messages;
  }

  #see(observation) {
    const { seat: id, round, me, in_sight: seen, allowance, own = [] } = observation;
    [this.now, this.round] = [observation, round];
    this.#inSight = new Set(seen.map((thing) => thing.id));
    const radius = this.#sight;
    for (const thing of this.things.values()) {
      const wouldShow = Math.hypot(thing.x - me.x, thing.y - me.y) <= radius;
      if (wouldShow && !this.inSight(thing.id)) this.things.delete(thing.id);
    }
    const type = this.start.seats[id].role;
    this.things.set(id, { ...me, ...this.#place, kind: "seat", id, type, sight: radius, allowance });
    for (const thing of own) this.things.set(thing.id, { ...thing, owner: id });
    for (const thing of seen) this.things.set(thing.id, thing);
    // A notice can tell of a ruin that is out of sight.
    for (const ruin of observation.notices.flatMap(ruinsIn))
      if (this.things.has(ruin)) this.things.set(ruin, { ...this.things.get(ruin), ruined: true });
    this.lookouts.push({ x: me.x, y: me.y, radius });
  }
}
