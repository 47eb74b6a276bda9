// One of a seat's turns in full: the exact text that it was sent, and its reply.
import { fill, h, setText } from "../dom.js";
import { agentOf, faultOf } from "../episode/wording.js";
import { callParts, folds, section, text } from "./calls.js";

/** In a workflow team a seat's worker gets the rules alone, its seat's brief, and its own step. */
function briefingOf({ start, workflow }, { seat, seq }) {
  const step = workflow.findLast((event) => event.told && event.seat === seat && event.seq < seq);
  const shared = start.lead?.worker_briefing ?? start.briefing;
  return [shared, start.seats[seat].brief, step?.told].filter(Boolean).join("\n\n");
}

export class TurnPane {
  #load;
  #episode = null;
  // Null keeps to the newest turn.
  #index = null;
  #shown;
  #loading = false;
  #folded = folds();
  #title = h("h2", {}, "Sent and replied");
  #body = h("div", {
    class: "turn-body",
    tabindex: 0,
    role: "region",
    "aria-label": "What the seat was sent, and its reply",
  });
  #earlier = h(
    "button",
    { type: "button", "aria-label": "Earlier turn", onclick: () => this.step(-1) },
    "‹",
  );
  #later = h(
    "button",
    { type: "button", "aria-label": "Later turn", onclick: () => this.step(1) },
    "›",
  );
  #latest = h("button", { type: "button", onclick: () => this.step(Infinity) }, "Latest");

  /** `load(seq)` promises a turn as the API gives it. It is asked for what the event lacks. */
  constructor(load) {
    this.#load = load;
    const steps = h("p", { class: "turn-steps" }, this.#earlier, this.#later, this.#latest);
    this.element = h(
      "section",
      { class: "turn" },
      h("header", { class: "spread" }, this.#title, steps),
      this.#body,
    );
  }

  /** In a seat's view the turns are that seat's alone. */
  update(episode) {
    if (episode !== this.#episode) [this.#episode, this.#index] = [episode, null];
    this.#refresh();
  }

  step(by) {
    const last = (this.#episode?.turns.length ?? 0) - 1;
    if (last < 0) return;
    const index = Math.max(0, (this.#index ?? last) + by);
    this.#index = index >= last ? null : index;
    this.#refresh();
  }

  async #refresh() {
    const { turns, start, viewer } = this.#episode;
    const index = this.#index ?? turns.length - 1;
    let turn = turns[index] ?? null;
    this.#earlier.disabled = index < 1;
    this.#later.disabled = this.#latest.disabled = this.#index === null;
    if (turn === this.#shown || this.#loading) return;
    this.#shown = turn;
    if (!turn) setText(this.#title, "Sent and replied");
    if (!turn)
      return fill(
        this.#body,
        h(
          "p",
          { class: "empty" },
          `${viewer ? `${viewer} has had no` : "Nobody has had a"} turn yet. What it is sent will show here.`,
        ),
      );
    this.#loading = true;
    let content;
    try {
      const hasCalls = ["model", "metered"].includes(start.seats[turn.seat].agent);
      const whole = !hasCalls && "observation" in turn;
      const { calls = [], ...texts } = whole ? {} : await this.#load(turn.seq);
      turn = { ...turn, ...texts };
      if (!calls.length) content = this.#withoutModel(turn);
      else if (calls.some((call) => call.via)) content = this.#ofOwnClass(turn, calls);
      else content = calls.map((call) => callParts(call, turn.reasoning, this.#folded));
    } catch (error) {
      const onclick = () => {
        this.#shown = undefined;
        this.#refresh();
      };
      content = h(
        "p",
        { class: "notice bad" },
        error.message,
        h("button", { type: "button", onclick }, "Try again"),
      );
    }
    const nth = turn.extra ? `, call ${turn.extra + 1}` : "";
    setText(this.#title, `${viewer ? "Its" : `${turn.seat}'s`} turn in round ${turn.round}${nth}`);
    const fault = faultOf(turn) && h("span", { class: "tag bad" }, faultOf(turn));
    const repairs = turn.repairs?.map((repair) => h("p", { class: "hint" }, `Repaired: ${repair}`));
    fill(
      this.#body,
      content,
      section(["Result ", fault], text((turn.result ?? turn.reason) || "(not recorded)"), repairs),
    );
    this.#loading = false;
    this.#refresh();
  }

  /** A user's class makes any number of calls, and then plays what it likes. */
  #ofOwnClass(turn, calls) {
    return [
      calls.map((call, index) => [
        h("h3", {}, `Call ${index + 1} of ${calls.length}: `, h("code", {}, call.via)),
        callParts(call, "", this.#folded),
      ]),
      turn.reasoning && section("Reasoning", text(turn.reasoning)),
      turn.tool && section("Played", text(`${turn.tool} ${JSON.stringify(turn.args)}`)),
    ];
  }

  #withoutModel(turn) {
    const { start } = this.#episode;
    const seat = start.seats[turn.seat];
    return [
      h(
        "p",
        { class: "hint" },
        `Played by ${agentOf(seat)}. No model call is on record for this turn.`,
      ),
      section(
        "Sent",
        this.#folded("Briefing", () => briefingOf(this.#episode, turn)),
        text(turn.observation || "(not recorded)"),
      ),
      turn.reasoning && section("Reasoning", text(turn.reasoning)),
      turn.tool && section("Reply", text(`${turn.tool} ${JSON.stringify(turn.args)}`)),
    ];
  }
}
