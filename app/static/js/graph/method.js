// One method's causal graph, and its headline figure in words.
import { cceMethod } from "../page-data.js";

/** Only the whole reads as 1, and only nothing as 0. */
export function ratio(value, digits = 3) {
  const least = 10 ** -digits;
  return (value > 0 && value < 1 ? Math.max(least, Math.min(1 - least, value)) : value).toFixed(
    digits,
  );
}

export class Method {
  #causes;
  #effects;

  /** `stored` is a method as the API gives it, and `edges` are pyvis's for that method. */
  constructor(stored, edges, all = []) {
    Object.assign(this, stored);
    this.edges = edges;
    // Walks are many and say the least, so they are listed last.
    const walksLast = edges.toSorted((a, b) => (a.kind === "walk") - (b.kind === "walk"));
    this.#causes = Map.groupBy(walksLast, ({ to }) => to);
    this.#effects = Map.groupBy(edges, ({ from }) => from);
    this.kind = cceMethod(this.method)?.title ?? this.method;
    /** What its figure is called. Only the paper's question gives CCE. */
    this.measure = this.figures.question ? "Share marked, not CCE" : `${this.kind} CCE`;
    const hasTwin = all.some(({ key, judge }) => judge === this.judge && key !== this.key);
    /** The judge, with its guideline if it has traced the episode under another too. */
    this.by = this.judge && (hasTwin ? `${this.judge} (${this.guideline})` : this.judge);
    this.name = this.judge ? `Judge ${this.by}` : this.kind;
    /** The figures that the drawing shows: short of a win, those of the progress made. */
    this.traced = this.figures.progress ?? this.figures;
  }

  /** True, false, or null while unjudged. */
  standing = (action) => this.nodes[action].contributing;
  causes = (action) => this.#causes.get(action) ?? [];
  effects = (action) => this.#effects.get(action) ?? [];

  /** All that an action drew on, however indirectly. */
  ancestry(action) {
    const [nodes, edges] = [new Set([action]), []];
    for (const node of nodes) {
      for (const edge of this.causes(node)) {
        nodes.add(edge.from);
        edges.push(edge);
      }
    }
    nodes.delete(action);
    return { nodes, edges };
  }

  get cce() {
    const { share, bounds, unjudged, status } = this.figures;
    if (share != null) return share === 0 && status === "failed" ? "0" : ratio(share);
    return bounds && unjudged.length ? between(bounds) : "not scored";
  }

  /** What stands beside CCE: the figure per turn, and a flag if many turns were lost. */
  get beside() {
    const { per_turn: perTurn, many_lost_turns: manyLost, progress, question } = this.figures;
    return [
      perTurn != null && !progress && `per turn ${ratio(perTurn)}`,
      manyLost && !question && "over 5% lost turns",
    ].filter(Boolean);
  }

  /** Null for a win. */
  get progressShare() {
    if (!this.figures.progress) return null;
    const { progress_share: share, bounds } = this.figures.progress;
    return share != null ? ratio(share) : bounds ? between(bounds) : "unknown";
  }
}

const between = ([least, most]) => `${ratio(least)} to ${ratio(most)}`;
