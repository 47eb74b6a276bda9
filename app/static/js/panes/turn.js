// One of a seat's turns in full: the exact text that it was sent, and its reply.
import { fill, h, setText } from "../dom.js";
import { agentOf, faultOf } from "../episode/wording.js";
import { count, money, plural } from "../format.js";

const json = (value) => JSON.stringify(value, null, 2);
const text = (content) => h("pre", { dir: "auto" }, content);
const part = (heading, ...content) =>
  h("section", {}, h("h3", { class: "eyebrow" }, heading), content);

export function messageText({ content, tool_calls }) {
  const said = Array.isArray(content)
    ? content.map((piece) => piece.text ?? json(piece))
    : [content];
  const calls = (tool_calls ?? []).map(
    (call) => `${call.function?.name} ${call.function?.arguments}`,
  );
  return [...said, ...calls].filter(Boolean).join("\n");
}

export class TurnPane {
  #load;
  #episode = null;
  // Null keeps to the newest turn.
  #index = null;
  #shown;
  #loading = false;
  #opened = new Set();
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
      const whole = start.seats[turn.seat].agent !== "model" && "observation" in turn;
      const { calls = [], ...texts } = whole ? {} : await this.#load(turn.seq);
      turn = { ...turn, ...texts };
      content = calls.length
        ? calls.map((call) => this.#call(call, turn))
        : this.#withoutModel(turn);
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
      part(["Result ", fault], text((turn.result ?? turn.reason) || "(not recorded)"), repairs),
    );
    this.#loading = false;
    this.#refresh();
  }

  /** A part that is filled only when opened, and stays open from turn to turn. */
  #folded(name, content) {
    const details = h("details", { open: this.#opened.has(name) });
    const sync = () => {
      this.#opened[details.open ? "add" : "delete"](name);
      if (details.open && details.children.length === 1) details.append(text(content()));
    };
    details.append(h("summary", {}, name));
    details.addEventListener("toggle", sync);
    sync();
    return details;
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
      part(
        "Sent",
        this.#folded("Briefing", () => `${start.briefing}\n\n${seat.brief}`),
        text(turn.observation || "(not recorded)"),
      ),
      turn.reasoning && part("Reasoning", text(turn.reasoning)),
      turn.tool && part("Reply", text(`${turn.tool} ${JSON.stringify(turn.args)}`)),
    ];
  }

  #call({ model, request, reply, usage, seconds, retries, dropped_settings, trimmed_turns }, turn) {
    const messages = request.messages ?? [];
    const earlier = () =>
      messages
        .slice(0, -1)
        .map((each) => `[${each.role}]\n${messageText(each)}`)
        .join("\n\n");
    const facts = [
      model,
      `tokens: ${count(usage.input_tokens)} in, ${count(usage.output_tokens)} out`,
      `cost ${money(usage.cost)}`,
      `${seconds.toFixed(1)} s`,
      retries > 0 && `retried ${plural(retries, "time")}`,
      trimmed_turns > 0 && `${plural(trimmed_turns, "old turn")} trimmed`,
      dropped_settings.length > 0 && `dropped ${dropped_settings.join(", ")}`,
    ];
    return [
      h("p", { class: "hint" }, facts.filter(Boolean).join(" · ")),
      part(
        "Sent",
        this.#folded("Briefing and earlier messages", earlier),
        text(messageText(messages.at(-1) ?? {})),
        this.#folded("The whole request, as JSON", () => json(request)),
      ),
      turn.reasoning && part("Reasoning", text(turn.reasoning)),
      part(
        "Reply",
        text(messageText(reply) || "(empty)"),
        this.#folded("The whole reply, as JSON", () => json(reply)),
      ),
    ];
  }
}
