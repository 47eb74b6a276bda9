// What the graph shows for a method, or for the difference between two. It knows no canvas or SVG.
import { callOf, faultOf } from "../episode/wording.js";
import { count } from "../format.js";

const STANDINGS = new Map([
  [true, "counts"],
  [false, "idle"],
  [null, "unjudged"],
]);

export class Drawing {
  #flagged;

  /** `method` is null if nothing has traced the episode, and `versus` unless two are compared. */
  constructor({ looks, actions, network, findings }, method, versus) {
    Object.assign(this, { actions, method, versus });
    this.looks = new Map(network.lanes.map((seat) => [seat, looks.get(seat)]));
    Object.assign(this, { nodes: network.nodes, rounds: network.rounds, options: network.options });
    this.columns = this.rounds.reduce((sum, { width }) => sum + width, 0);
    this.#flagged = new Set(findings.flatMap(({ action }) => action ?? []));
    this.states = this.nodes.map(({ id }) => this.#stateOf(id));
    const drawn = ({ from, to }) => this.states[from] === "counts" && this.states[to] === "counts";
    this.edges = this.#thinned(method?.edges.filter(drawn) ?? []);
  }

  mark(id) {
    const { seat, tool } = this.actions[id];
    const state = this.states[id];
    const success = state !== "same" && Boolean(this.method?.nodes[id].success);
    const flagged = !this.versus && this.#flagged.has(id);
    return { state, tool, look: this.looks.get(seat), success, flagged };
  }

  /** Each turn of a walk to meet a teammate has an edge to the meeting. The last stands for all. */
  #thinned(edges) {
    const walkOf = ({ from, to }) => `${to} ${this.actions[from].seat}`;
    const isWalk = (edge) => this.edgeKind(edge) === "walk";
    const inOrder = edges.filter(isWalk).sort((a, b) => a.from - b.from);
    const lasts = new Map(inOrder.map((edge) => [walkOf(edge), edge]));
    return edges.filter((edge) => !isWalk(edge) || lasts.get(walkOf(edge)) === edge);
  }

  /** "across" for work between seats, "walk" for a walk to a meeting, "message" or "along". */
  edgeKind({ from, to, kind }) {
    if (this.actions[from].seat === this.actions[to].seat) return "along";
    return kind === "walk" || kind === "message" ? kind : "across";
  }

  /** Each state that can show, with its meaning. */
  get meanings() {
    const { method, versus } = this;
    if (versus) {
      return {
        counts: `Only ${method.name}`,
        other: `Only ${versus.name}`,
        same: "Both agree",
        unjudged: "Unjudged",
      };
    }
    if (!method) return { unjudged: "Unjudged" };
    const counts = method.figures.progress ? "Made progress" : "Contributed";
    const idle =
      method.method === "ledger"
        ? "Off the ledger"
        : method.figures.progress
          ? "Made none"
          : "Did not contribute";
    if (method.method !== "counterfactual") return { counts, idle, unjudged: "Unjudged" };
    return { counts: "Necessary", idle: "Not necessary", unjudged: "Not yet tried" };
  }

  /** What the legend lists: a `mark` or an `edge`, with its `text`. */
  get legend() {
    const sample = { look: { colour: "#2361d8", ink: "#ffffff" }, tool: "craft_item" };
    const totals = Map.groupBy(this.states, (state) => state);
    const entries = Object.entries(this.meanings)
      .filter(([state]) => state !== "unjudged" || totals.has(state))
      .map(([state, meaning]) => ({
        mark: { ...sample, state },
        text: `${meaning} (${count(totals.get(state)?.length ?? 0)})`,
      }));
    if (this.versus) return entries;
    const kinds = new Set(this.edges.map((edge) => this.edgeKind(edge)));
    const met = this.method?.nodes.some(({ success }) => success);
    return [
      ...entries,
      met && { mark: { ...sample, state: "counts", success: true }, text: "Success action" },
      this.#flagged.size && { mark: { ...sample, state: "idle", flagged: true }, text: "Finding" },
      kinds.has("across") && { edge: "across", text: "Between seats" },
      kinds.has("message") && { edge: "message", text: "Message that arrived" },
      kinds.has("walk") && { edge: "walk", text: "Walk to meet" },
    ].filter(Boolean);
  }

  /** A node in words, a line each. */
  describe(id) {
    const action = this.actions[id];
    const fault = faultOf(action) ? ` (${faultOf(action)})` : "";
    return [
      `#${id} · round ${action.round} · ${action.seat}`,
      `${callOf(action)}${fault}`,
      action.message?.text,
      this.meanings[this.states[id]],
      !this.versus && this.method?.nodes[id].reason,
    ].filter(Boolean);
  }

  #stateOf(id) {
    const own = this.method?.standing(id) ?? null;
    if (!this.versus) return STANDINGS.get(own);
    const other = this.versus.standing(id);
    // A missing verdict is no disagreement.
    if (own === null || other === null) return "unjudged";
    return own === other ? "same" : own ? "counts" : "other";
  }
}
