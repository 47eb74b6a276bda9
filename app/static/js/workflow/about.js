// The pane that tells all about the picked worker, or about what the lead wrote.
import { fill, h } from "../dom.js";
import { agentOf, callOf, faultOf } from "../episode/wording.js";
import { plural } from "../format.js";
import { tokenElement } from "../looks.js";
import { callParts, folds, section, text } from "../panes/calls.js";
import { stateOf, stateWords, titleOf } from "./story.js";

const TONES = { succeeded: "good", failed: "bad", knocked_out: "bad", out_of_turns: "warn" };
const prose = (words) => h("p", { class: "literal", dir: "auto" }, words);

export class About {
  element = h("div", { class: "turn-body about-worker", tabindex: 0 });
  #options;
  #folded = folds();
  #shown = null;

  /** `load(seq)` promises a turn as the API gives it. `turnLink(turn, content)` leads to one. */
  constructor(options) {
    this.#options = options;
  }

  show(item, given) {
    const key = item && [item.id, item.end?.seq, item.turns.length, item.workers?.length].join();
    if (key === this.#shown) return;
    this.#shown = key;
    if (!item) {
      const how = "Pick a span or a step under the map, or a seat on it, to read about it here.";
      return fill(this.element, h("p", { class: "empty" }, how));
    }
    fill(this.element, item.seat ? this.#worker(item, given) : this.#lead(item));
  }

  #worker(worker, given) {
    const { start, end, seat, turns } = worker;
    const { looks, onpick, turnLink } = this.#options;
    const state = stateOf(worker);
    const result = ({ id, start: { step }, end: { report } }) =>
      h("li", {}, h("button", { type: "button", onclick: () => onpick(id) }, step), ` ${report}`);
    const turn = (each) =>
      h(
        "li",
        {},
        turnLink(each, `r${each.round} ${callOf(each)}`),
        faultOf(each) && [" ", h("span", { class: "tag bad" }, faultOf(each))],
      );
    return [
      h(
        "header",
        {},
        tokenElement(looks.get(seat)),
        h("h2", {}, start.step),
        h("span", { class: `tag ${TONES[state] ?? ""}` }, stateWords(state)),
      ),
      h(
        "p",
        { class: "hint" },
        `Worker ${start.worker}, on ${seat}, in workflow ${start.call}. `,
        `It used ${turns.length} of ${plural(start.allowance, "turn")}.`,
      ),
      section("Instruction", prose(start.instruction)),
      section(
        "Report",
        end?.report ? prose(end.report) : h("p", { class: "muted" }, end ? "None." : "None yet."),
      ),
      given.length > 0 && section("Results that it was given", h("ul", {}, given.map(result))),
      turns.length > 0 && section("Turns", h("ul", {}, turns.map(turn))),
      this.#folded("What it was told after its brief", () => start.told),
      end && this.#exact("The prompt and reply of its report", end.seq),
    ];
  }

  #lead(item) {
    const { kind, seq, round, problems, reason, text: written } = item.start;
    const { lead } = this.#options.start;
    const facts = [
      `${lead.mode} lead: ${agentOf(lead)}`,
      round ? `round ${round}` : "before round 1",
      item.workers && `${plural(item.workers.length, "worker")} started`,
    ];
    return [
      h("header", {}, h("h2", {}, titleOf(item))),
      h("p", { class: "hint" }, facts.filter(Boolean).join(" · ")),
      problems && section("Why it went back", prose(problems)),
      reason && prose(reason),
      this.#exact("The lead's exact prompt and reply", seq),
      written && section(kind === "lead_end" ? "Its words" : "As written", text(written)),
    ];
  }

  /** A request is rebuilt from the whole log before it, so it is asked for only when opened. */
  #exact(name, seq) {
    const body = h("div", { class: "about-calls" });
    const details = h("details", {}, h("summary", {}, name), body);
    details.addEventListener("toggle", async () => {
      if (!details.open) return;
      fill(body, h("p", { class: "hint" }, "Loading…"));
      try {
        const { calls, reasoning } = await this.#options.load(seq);
        const none = h("p", { class: "hint" }, "No model was called for this.");
        fill(body, calls.length ? calls.map((c) => callParts(c, reasoning, this.#folded)) : none);
      } catch (error) {
        fill(body, h("p", { class: "notice bad" }, `${error.message} Open this again to retry.`));
      }
    });
    return details;
  }
}
