// Draws one call's flow chart, and marks each step with what became of its worker.
import { arrow, placed, sheet } from "../diagram/sheet.js";
import { fill, h, setText } from "../dom.js";
import { s } from "../graph/svg-marks.js";
import { tokenElement } from "../looks.js";
import { Chart } from "./chart.js";
import { stateOf, stateSign, titleOf, whenIs } from "./story.js";

const NAMED = { row: 30, box: 22, gap: 18 };
const SMALL = { row: 16, box: 14, gap: 11 };
const [DOT, LETTER, MOST_LETTERS, MARGINS] = [6, 6.2, 30, 24];
// A chart with more steps than this opens without their names, so that its shape can be seen.
const NAMED_STEPS = 16;

const textWidth = (text) => Math.ceil(Math.min(text.length, MOST_LETTERS) * LETTER);

function edgeShape({ from, to, kind, label, under }, { row, box }) {
  const middle = (node) => (node.top + node.row + 0.5) * row;
  const [x, y, tip] = [from.x + from.width, middle(from), { x: to.x, y: middle(to) }];
  if (kind === "again") {
    const [start, foot] = [x - from.width / 2, { x: to.x + to.width / 2, y: tip.y + box / 2 }];
    const low = (from.top + under + 0.15) * row;
    return arrow(`M${start},${y} V${low} H${foot.x} V${foot.y}`, { ...foot, y: low }, foot, kind);
  }
  if (to.top > from.top) {
    const d = `M${x},${y} h6 V${(to.top - 0.2) * row} H4 V${tip.y} H${tip.x}`;
    return arrow(d, { x: 0, y: tip.y }, tip, kind);
  }
  // A lane that opens turns at once, and one that ends turns last, so neither crosses a box.
  const turn = to.row > from.row ? x + 4 : tip.x - 8;
  const d =
    kind === "waits"
      ? `M${x},${y} C${x + 14},${y} ${tip.x - 18},${tip.y} ${tip.x},${tip.y}`
      : `M${x},${y} H${turn} V${tip.y} H${tip.x}`;
  const shape = arrow(d, { x: tip.x - 1, y: tip.y }, tip, kind);
  if (label) shape.append(s("text", { x: x + 9, y: tip.y - 3 }, label));
  return shape;
}

export class Flow {
  element = h("div", { class: "flow", role: "group", "aria-label": "The workflow as a graph" });
  named = true;
  #looks;
  #onpick;
  #call = null;
  #chart;
  #picked;
  #seq;

  constructor(looks, onpick) {
    [this.#looks, this.#onpick] = [looks, onpick];
    fill(this.element, h("p", { class: "empty" }, "The lead has called no workflow."));
    let width = 0;
    new ResizeObserver(() => {
      // A scroll bar that comes or goes must not draw it again, so this is the outer width.
      const now = this.element.offsetWidth;
      if (this.#chart && now && now !== width) this.name(this.named);
      width = now;
    }).observe(this.element, { box: "border-box" });
  }

  show(call, picked, seq) {
    const isNew = call.id !== this.#call?.id;
    [this.#call, this.#picked, this.#seq] = [call, picked, seq];
    if (!isNew) return this.#mark();
    this.#chart = new Chart(call.start.workflow);
    this.name(this.#chart.nodes.filter(({ step }) => step).length <= NAMED_STEPS);
  }

  /** Draws it again, with or without the steps' names. */
  name(named) {
    this.named = named;
    const [chart, size] = [this.#chart, named ? NAMED : SMALL];
    const widthOf = ({ step, text, path }) => {
      if (step) return named ? textWidth(step.id) + 42 : 27;
      return text ? textWidth(text) + (path ? 30 : 4) : DOT;
    };
    chart.spread(widthOf, size.gap);
    const room = named ? this.element.clientWidth - MARGINS : Infinity;
    const { width, rows } = chart.wrap(room, DOT + size.gap);
    for (const node of chart.nodes) {
      const height = node.step || node.text ? size.box : DOT;
      const y = (node.top + node.row + 0.5) * size.row - height / 2;
      node.element = placed(this.#box(node), { x: node.x, y, width: node.width, height });
    }
    for (const edge of chart.edges) edge.element = edgeShape(edge, size);
    const [arrows, boxes] = [chart.edges, chart.nodes].map((all) => all.map((it) => it.element));
    this.element.toggleAttribute("data-small", !named);
    fill(this.element, sheet(width + 8, rows * size.row, arrows, boxes));
    this.#mark();
  }

  elementOf = (item) => this.#chart?.nodes.find((node) => node.worker === item)?.element;

  #box(node) {
    const { step, text } = node;
    if (!step && !text) return h("span", { class: "flow-dot" });
    const name = h("span", { class: "span-name" }, step?.id ?? text);
    const sign = h("span", { class: "span-sign" });
    if (!step) return h("p", { class: "flow-question", title: text }, name, sign);
    const look = this.#looks.get(step.seat);
    const onclick = () => node.worker && this.#onpick(node.worker.id);
    const attributes = { type: "button", class: "span", "data-step": step.id, onclick };
    const box = h("button", attributes, look && tokenElement({ ...look, number: 0 }), name, sign);
    if (look) box.style.setProperty("--seat", look.colour);
    return box;
  }

  #mark() {
    const { workers, answers, end } = this.#call;
    const byStep = Map.groupBy(workers, ({ start }) => start.step);
    for (const node of this.#chart.nodes) {
      const { step, path, element } = node;
      if (path && !step) {
        const own = answers.filter((answer) => String(answer.path) === String(path));
        const said = own.map(({ holds }) => (holds ? "yes" : "no"));
        setText(element.lastChild, said.at(-1) ?? "");
        element.title = `${node.text}: ${said.join(", then ") || "not asked"}`;
      }
      if (!step) continue;
      // A step in a loop has several workers.
      const own = byStep.get(step.id) ?? [];
      const begun = own.findLast(({ id }) => id <= this.#seq);
      const worker = (node.worker = own.includes(this.#picked) ? this.#picked : (begun ?? own[0]));
      const idle = `${step.id} on ${step.seat}: ${end ? "never" : "not yet"} started`;
      element.ariaLabel = worker ? titleOf(worker) : idle;
      element.title = `${element.ariaLabel}\n${step.instruction}`;
      element.ariaPressed = Boolean(worker) && worker === this.#picked;
      element.dataset.state = worker ? stateOf(worker) : "idle";
      element.dataset.when = worker ? whenIs(worker, this.#seq) : "future";
      setText(element.lastChild, worker ? stateSign(stateOf(worker)) : "");
    }
    for (const { from, to, element } of this.#chart.edges) {
      const touches = [from, to].some(({ worker }) => worker && worker === this.#picked);
      element.classList.toggle("lit", touches);
    }
  }
}
