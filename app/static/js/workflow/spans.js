// The timeline: the lead's calls along the top, and under each its workers, one lane a seat.
import { fill, h, setText } from "../dom.js";
import { tokenElement } from "../looks.js";
import { columnsOf } from "./columns.js";
import { stateOf, stateSign, titleOf, whenIs } from "./story.js";

const [RULER, LEAD, FIRST_SEAT] = [1, 2, 3];
// With more rounds than this, only every fifth has room for its number.
const NUMBERED_ROUNDS = 22;
const SIGNS = { workflow_refused: "✕", lead_end: "■" };

/** Column -1 holds the names. */
function at(element, row, from, to = from) {
  element.style.gridRow = row;
  element.style.gridColumn = `${from + 2} / ${to + 3}`;
  return element;
}

export class Spans {
  #looks;
  #onpick;
  #story;
  #covered;
  #buttons = new Map();
  #backdrop = h("div", { class: "spans-backdrop", "aria-hidden": "true" });
  #now = h("div", { class: "spans-now", hidden: true });
  #grid = h("div", { class: "spans-grid" }, this.#backdrop, this.#now);
  element = h("div", { class: "spans", role: "group", "aria-label": "Timeline" }, this.#grid);

  constructor(looks, onpick) {
    [this.#looks, this.#onpick] = [looks, onpick];
    const name = (row, ...content) => at(h("p", { class: "spans-name" }, content), row, -1);
    this.#grid.style.setProperty("--lanes", looks.size);
    this.#grid.append(
      name(RULER, h("span", { class: "muted" }, "round")),
      name(LEAD, h("strong", {}, "lead")),
      ...[...looks].map(([seat, look]) =>
        name(FIRST_SEAT + look.index, tokenElement({ ...look, number: 0 }), h("span", {}, seat)),
      ),
    );
  }

  /** Buttons are kept from story to story, so that a click or the focus survives a live turn. */
  show(story) {
    const { columns, covered } = columnsOf(story);
    [this.#story, this.#covered] = [story, covered];
    const { scrollLeft, clientWidth, scrollWidth } = this.element;
    const keepsUp = this.#buttons.size && scrollLeft + clientWidth >= scrollWidth - 4;
    const widths = columns.map(({ round }) => (round === null ? "13px" : "minmax(13px, 1fr)"));
    this.#grid.style.gridTemplateColumns = `max-content ${widths.join(" ")}`;
    const every = columns.filter(({ round }) => round).length > NUMBERED_ROUNDS ? 5 : 1;
    const number = (round) => (round && (round === 1 || round % every === 0) ? round : "");
    const band = (call) => at(h("div", { class: "spans-call" }), "2 / -1", ...this.#ends(call));
    fill(
      this.#backdrop,
      columns.map(({ round }, i) => at(h("p", { class: "spans-round" }, number(round)), RULER, i)),
      story.calls.map(band),
    );
    for (const item of story.items) this.#draw(item);
    if (keepsUp) this.element.scrollLeft = this.element.scrollWidth;
  }

  /** `seq` is the moment on the map, and `lit` has the items that the picked one was given. */
  mark(picked, lit, seq) {
    this.#now.hidden = true;
    for (const item of this.#story.items) {
      const button = this.#buttons.get(item.id);
      button.setAttribute("aria-pressed", item === picked);
      button.toggleAttribute("data-given", lit.includes(item));
      button.dataset.when = whenIs(item, seq);
      const turn = item.turns.findIndex((each) => each.seq === seq);
      if (turn >= 0) at(this.#now, "2 / -1", this.#covered.get(item)[turn]).hidden = false;
    }
  }

  elementOf = (item) => this.#buttons.get(item.id);

  #ends(item) {
    return [this.#covered.get(item)[0], this.#covered.get(item).at(-1)];
  }

  #draw(item) {
    const { id, seat, start } = item;
    const look = this.#looks.get(seat);
    if (!this.#buttons.has(id)) {
      const attributes = { type: "button", class: "span", "data-kind": start.kind };
      const button = h(
        "button",
        { ...attributes, "data-worker": start.worker, onclick: () => this.#onpick(id) },
        h("span", { class: "span-name" }, start.step ?? (item.workers && titleOf(item))),
        h("span", { class: "span-sign" }),
      );
      if (look) button.style.setProperty("--seat", look.colour);
      this.#buttons.set(id, this.#grid.appendChild(button));
    }
    const button = this.#buttons.get(id);
    at(button, look ? FIRST_SEAT + look.index : LEAD, ...this.#ends(item));
    button.ariaLabel = button.title = titleOf(item);
    if (seat) button.dataset.state = stateOf(item);
    setText(
      button.lastChild,
      seat ? stateSign(stateOf(item)) : `${SIGNS[start.kind] ?? start.call}`,
    );
  }
}
