// The workflow panel on the live page, which shows it for a workflow team but not in a seat's view.
import { h } from "../dom.js";
import { TAB, WorkflowPanel } from "../workflow/panel.js";

export class LiveWorkflow {
  tab = { name: TAB, element: h("div"), withheld: true, update() {} };
  #host;
  #id;
  #run;
  #panel = null;

  constructor(host, id, run) {
    [this.#host, this.#id, this.#run] = [host, id, run];
  }

  update(episode, map, talk) {
    const { start, looks, viewer, workflow, turns } = episode;
    this.#host.hidden = !start.lead || Boolean(viewer);
    talk.offer(TAB, !this.#host.hidden);
    if (this.#host.hidden) return;
    const open = () => talk.open(TAB);
    if (!this.#panel) talk.suggest(TAB);
    this.#panel ??= new WorkflowPanel(this.#host, this.tab.element, {
      start,
      looks,
      load: (seq) => this.#run.turn(seq),
      turnLink: ({ seq }, words) =>
        h("a", { href: `/episodes/${this.#id}/replay?turn=${seq}` }, words),
      onpick: open,
      onfollow: open,
    });
    this.#panel.tie(map);
    this.#panel.show(workflow, turns);
  }
}
