// The workflow panel in a replay, where it shares the room under the map with the causal graph.
import { fill, h, part } from "../dom.js";
import { isOfWorkflow } from "../episode/fold.js";
import { addShortcut } from "../keys.js";
import { looksOf } from "../looks.js";
import { asked } from "../url.js";
import { TAB, WorkflowPanel } from "../workflow/panel.js";

export class ReplayWorkflow {
  tab = { name: TAB, element: h("div"), withheld: true, update() {} };
  #cursor;
  #panel;
  #talk = null;
  #viewer = null;
  // A link that names a method is about the causal graph.
  #wanted = !asked("method");
  #buttons = ["Workflow", "Causal graph"].map((name, i) =>
    h("button", { type: "button", onclick: () => this.#choose(i === 0) }, name),
  );

  constructor(source, cursor, events) {
    this.#cursor = cursor;
    const open = () => this.#talk.open(TAB);
    this.#panel = new WorkflowPanel(part("workflow"), this.tab.element, {
      start: events[0],
      looks: looksOf(events[0].seats),
      load: (seq) => source.turn(seq),
      turnLink: ({ seq }, words) =>
        h("button", { type: "button", onclick: () => cursor.go(cursor.indexOfSeq(seq)) }, words),
      onpick: (item) => {
        this.#goTo(item);
        open();
      },
      onfollow: open,
    });
    const turns = cursor.moments.map(({ turn }) => turn).filter(Boolean);
    this.#panel.show(events.filter(isOfWorkflow), turns);
    fill(part("below"), this.#buttons);
    addShortcut(["o"], "Switch between the workflow and the causal graph", () =>
      this.#choose(!this.#wanted),
    );
  }

  /** `episode` is that of the view on show. */
  update({ viewer }, map, talk) {
    const isFirst = !this.#talk;
    [this.#talk, this.#viewer] = [talk, viewer];
    this.#choose(this.#wanted);
    if (isFirst && !part("workflow").hidden) talk.open(TAB);
    this.#panel.tie(viewer ? null : map);
    this.#panel.moveTo(this.#cursor.moment);
  }

  #choose(wanted) {
    this.#wanted = wanted;
    // No seat knows the lead's workflow, or another seat's worker.
    const isShown = wanted && !this.#viewer;
    part("below").hidden = Boolean(this.#viewer);
    part("workflow").hidden = !isShown;
    this.#talk?.offer(TAB, !this.#viewer);
    this.#buttons.forEach((button, i) => (button.ariaPressed = isShown === (i === 0)));
  }

  /** To a worker's first turn. What took no turn is shown in the world that it found. */
  #goTo({ id, turns }) {
    const cursor = this.#cursor;
    const before = cursor.moments.findLastIndex(({ seq }) => seq < id);
    cursor.go(turns.length ? cursor.indexOfSeq(turns[0].seq) : before);
  }
}
