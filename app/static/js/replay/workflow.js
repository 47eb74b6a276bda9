// The workflow panel in a replay, where it shares the room under the map with the causal graph.
import { h, part } from "../dom.js";
import { isOfWorkflow } from "../episode/fold.js";
import { looksOf } from "../looks.js";
import { TAB, WorkflowPanel } from "../workflow/panel.js";

const PANEL = "Workflow";

export class ReplayWorkflow {
  tab = { name: TAB, element: h("div"), withheld: true, update() {} };
  #cursor;
  #below;
  #panel;
  #talk = null;

  constructor(source, cursor, events, below) {
    [this.#cursor, this.#below] = [cursor, below];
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
    below.add(PANEL, part("workflow"));
    cursor.addEventListener("move", () => this.#panel.release());
  }

  /** Shows the worker that had this seat at this event. */
  pickWorker(seat, seq) {
    this.#panel.pickWorker(seat, seq);
  }

  /** `episode` is that of the view on show. */
  update({ viewer }, map, talk) {
    const isFirst = !this.#talk;
    this.#talk = talk;
    // No seat knows the lead's workflow, or another seat's worker.
    this.#below.offer(PANEL, !viewer);
    talk.offer(TAB, !viewer);
    if (isFirst && !part("workflow").hidden) talk.suggest(TAB);
    this.#panel.tie(viewer ? null : map);
    this.#panel.moveTo(this.#cursor.moment);
  }

  /** To a worker's first turn. What took no turn is shown in the world that it found. */
  #goTo({ id, turns }) {
    const cursor = this.#cursor;
    const before = cursor.moments.findLastIndex(({ seq }) => seq < id);
    cursor.go(turns.length ? cursor.indexOfSeq(turns[0].seq) : before);
  }
}
