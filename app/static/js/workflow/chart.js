// A workflow as a flow chart: each lane of a `parallel` and each branch has rows of its own.
import { plural } from "../format.js";

function asked(question) {
  if (question.report) return `${question.report} says “${question.contains}”`;
  const test = ["succeeded", "failed", "ended"].find((key) => question[key]);
  return `${question[test]} ${test}`;
}

const namedBy = ({ succeeded, failed, ended, report } = {}) =>
  [succeeded ?? failed ?? ended ?? report].filter(Boolean);

/** Only such a step is waited for. Any other has ended already, or will not run first. */
function isInOtherLane({ path }, other) {
  const parting = path.findIndex((key, i) => key !== other.path[i]);
  return path[parting - 1] === "parallel";
}

export class Chart {
  /** Each has a `row`, and is a `step`, a question with its `text`, or a dot where lanes meet. */
  nodes = [];
  /** `kind` is "next", "waits" for another lane's result, or "again" for a loop's way back. */
  edges = [];
  // The parts of the workflow's own `steps`, each with its nodes and its number of rows.
  #stages = [];

  constructor(workflow) {
    let ends = null;
    workflow.steps.forEach((part, i) => {
      const first = this.nodes.length;
      const placed = this.#part(part, ["steps", i], 0, ends ?? this.#add({ row: 0 }, []));
      // Where lanes end, they meet before the next stage, which may be on another line.
      const isLast = i === workflow.steps.length - 1;
      ends = placed.ends.length > 1 && !isLast ? this.#add({ row: 0 }, placed.ends) : placed.ends;
      this.#stages.push({ nodes: this.nodes.slice(first), rows: placed.rows });
    });
    const steps = new Map(this.nodes.map((node) => [node.step?.id, node]));
    for (const to of this.nodes) {
      const waitedFor = (to.needs ?? []).map((id) => steps.get(id));
      for (const from of waitedFor.filter((from) => from && isInOtherLane(from, to)))
        this.edges.push({ from, to, kind: "waits" });
    }
  }

  /** Gives each node a `width`, and an `x` to the right of all that it must follow. */
  spread(widthOf, gap) {
    const into = Map.groupBy(this.edges, ({ to }) => to);
    const seen = new Set();
    const settle = (node) => {
      if (seen.has(node)) return node.x + node.width;
      seen.add(node);
      Object.assign(node, { x: 0, width: widthOf(node) });
      const before = (into.get(node) ?? []).filter(({ kind }) => kind !== "again");
      node.x = Math.max(
        0,
        ...before.map(({ from, label }) => settle(from) + gap + (label ? 22 : 0)),
      );
      return node.x + node.width;
    };
    this.nodes.forEach(settle);
  }

  /**
   * Starts a new line with each stage that would end beyond `room`. Gives each node the `top` row
   * of its line, and gives the whole's size.
   */
  wrap(room, indent) {
    let [top, rows, shift, width] = [0, 0, 0, 0];
    for (const { nodes, rows: own } of this.#stages) {
      const right = Math.max(...nodes.map((node) => node.x + node.width));
      if (rows && right - shift > room)
        [top, rows, shift] = [top + rows + 0.4, 0, Math.min(...nodes.map(({ x }) => x)) - indent];
      for (const node of nodes) Object.assign(node, { top, x: node.x - shift });
      [rows, width] = [Math.max(rows, own), Math.max(width, right - shift)];
    }
    return { width, rows: top + rows };
  }

  /** `ends` are the loose ends that lead to the node. Gives its own. */
  #add(node, ends) {
    this.nodes.push(node);
    for (const end of ends) this.edges.push({ ...end, to: node, kind: "next" });
    return [{ from: node }];
  }

  #list(parts, path, row, ends) {
    let rows = 1;
    parts.forEach((part, i) => {
      const placed = this.#part(part, [...path, i], row, ends);
      [ends, rows] = [placed.ends, Math.max(rows, placed.rows)];
    });
    return { ends, rows };
  }

  #part(part, path, row, ends) {
    if (part.parallel) return this.#parallel(part, path, row, ends);
    if (part.if) return this.#branch(part, path, row, ends);
    if (part.repeat) return this.#loop(part, path, row, ends);
    if (part.steps) return this.#list(part.steps, [...path, "steps"], row, ends);
    return { ends: this.#add({ row, path, step: part, needs: part.results }, ends), rows: 1 };
  }

  #parallel({ parallel }, path, row, ends) {
    const fork = ends.length > 1 || ends[0].label ? this.#add({ row }, ends) : ends;
    const all = { ends: [], rows: 0 };
    parallel.forEach((lane, i) => {
      const placed = this.#part(lane, [...path, "parallel", i], row + all.rows, fork);
      all.ends.push(...placed.ends);
      all.rows += placed.rows;
    });
    return all;
  }

  #branch(part, path, row, ends) {
    const question = { row, path, text: `if ${asked(part.if)}`, needs: namedBy(part.if) };
    this.#add(question, ends);
    const yes = this.#list(part.then, [...path, "then"], row, [{ from: question, label: "yes" }]);
    const [below, otherwise] = [row + yes.rows, [{ from: question, label: "no" }]];
    const no = part.else?.length
      ? this.#list(part.else, [...path, "else"], below, otherwise)
      : { ends: this.#add({ row: below }, otherwise), rows: 1 };
    return { ends: [...yes.ends, ...no.ends], rows: yes.rows + no.rows };
  }

  #loop({ repeat, until, steps }, path, row, ends) {
    const head = { row, text: `repeat ${until ? "up to " : ""}${plural(repeat, "time")}` };
    const body = this.#list(steps, [...path, "steps"], row, this.#add(head, ends));
    const tail = until ? { row, path, text: `until ${asked(until)}` } : { row };
    tail.needs = namedBy(until);
    const own = this.#add(tail, body.ends);
    this.edges.push({ from: tail, to: head, kind: "again", under: row + body.rows });
    return { ends: own, rows: body.rows + 0.5 };
  }
}
