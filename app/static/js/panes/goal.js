// The goal: how far each checkpoint is, and the constraints.
import { fill, h } from "../dom.js";
import { words } from "../format.js";

function checkpointRow({ text, required }, achieved) {
  const met = achieved >= required;
  const mark = h("span", {
    class: "check",
    role: "img",
    "aria-label": achieved == null ? "checkpoint" : met ? "met" : "not met",
  });
  mark.style.setProperty("--share", Math.min(1, (achieved ?? 0) / required));
  const figure = achieved != null && h("span", { class: "goal-figure" }, `${achieved}/${required}`);
  return h("li", { "data-met": met }, mark, h("span", { class: "goal-text" }, words(text)), figure);
}

export class GoalPane {
  #host;
  #shown = {};

  constructor(host) {
    this.#host = host;
  }

  update({ start, achieved }) {
    if (this.#shown.start === start && this.#shown.achieved === achieved) return;
    this.#shown = { start, achieved };
    const { checkpoints, constraints } = start;
    const met = checkpoints.filter(({ required }, i) => achieved?.[i] >= required).length;
    // An import states its goal only in prose.
    const inProse = !checkpoints.length;
    const summary = inProse
      ? start.lead
        ? "a worker is told only its instruction"
        : "progress was not recorded"
      : achieved
        ? `${met} of ${checkpoints.length} met`
        : "seats are not told the progress";
    fill(
      this.#host,
      h(
        "header",
        { class: "spread" },
        h("h2", { class: "eyebrow" }, "Goal"),
        h("p", { class: "hint" }, summary),
      ),
      h(
        "ol",
        {},
        checkpoints.map((checkpoint, i) => checkpointRow(checkpoint, achieved?.[i])),
      ),
      inProse && h("p", { class: "literal" }, start.scenario.task.story),
      constraints.map((text) => h("p", { class: "constraint" }, text)),
    );
  }
}
