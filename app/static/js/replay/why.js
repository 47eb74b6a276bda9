// The Why tab: the action on show, what each method and rater says of it, and its links.
import { fill, h } from "../dom.js";
import { callOf, faultOf } from "../episode/wording.js";
import { count, plural } from "../format.js";
import { iconElement } from "../icons.js";
import { tokenElement } from "../looks.js";
import { section } from "../panes/calls.js";
import { showOutcome } from "../panes/outcome.js";
import { findingText } from "./findings.js";
import { judgeCalls } from "./judge-calls.js";
import { actionLink } from "./links.js";

const MAX_LINKS = 40;
const MARKS = ["checkpoint", "hand-over", "finding", "event", "setback"];
const LABEL_TONES = { yes: "good", no: "bad", unsure: "warn" };
const literal = (text, more = "") =>
  text && h("p", { class: `literal ${more}`, dir: "auto" }, text);

const findingNote = (found, title) =>
  h("div", { class: "why-finding" }, h("strong", {}, title), findingText(found));

/** A method's verdict as a tag's tone and words, and what to say if it gives no reason. */
function verdictOf({ method, figures, unasked }, { contributing, success }, action) {
  const aim = figures.progress ? "the progress made" : "the goal";
  if (unasked.includes(action.number))
    return ["warn", "not asked", "The judge has not been asked about it yet."];
  if (contributing === null)
    return method === "judge"
      ? ["warn", "unjudged", "The judge has given no readable verdict on it."]
      : ["warn", "not yet tried", ""];
  if (method === "counterfactual")
    return contributing
      ? ["good", "necessary", `With a sleep in its place, ${aim} is missed.`]
      : ["", "not necessary", `With a sleep in its place, ${aim} is still reached.`];
  if (contributing)
    return [
      "good",
      figures.progress ? "made progress" : success ? "success action" : "contributed",
      "",
    ];
  if (method !== "ledger") return ["", "did not contribute", ""];
  const why =
    action.message && !action.delta.transmission
      ? "The ledger does not assess chat."
      : `No chain of ledger links leads from it to ${aim}.`;
  return ["", "off the ledger", why];
}

function labelRow({ rater, given_by: givenBy, label, note, study, kind }) {
  const about = [givenBy === "model" && "a model", kind !== "sample" && kind, `study ${study}`];
  return h(
    "li",
    {},
    h("span", { class: `tag ${LABEL_TONES[label]}` }, label),
    " ",
    h("strong", {}, rater),
    h("span", { class: "muted" }, ` ${about.filter(Boolean).join(" · ")}`),
    literal(note),
  );
}

export class WhyPane {
  element = h("div", { class: "why", tabindex: 0 });
  #voice = h("p", { class: "unseen", "aria-live": "polite" });
  #replay;
  #analysis = null;
  #method = null;
  #shown = null;
  // The requests and replies of one moment, by method. A renewal keeps them, open or shut.
  #calls = { moment: null, byMethod: new Map() };

  constructor(replay) {
    this.#replay = replay;
    document.body.append(this.#voice);
    replay.cursor.addEventListener("move", () => this.#announce());
  }

  use(analysis, method) {
    [this.#analysis, this.#method, this.#shown] = [analysis, method, null];
    this.update();
  }

  update() {
    const { moment } = this.#replay.cursor;
    if (moment === this.#shown) return;
    const focused = this.element.contains(document.activeElement);
    if (this.#shown) this.element.scrollTop = 0;
    this.#shown = moment;
    fill(this.element, this.#setbacks(), moment.turn ? this.#turn(moment.turn) : this.#overview());
    if (focused) this.element.focus();
  }

  #announce() {
    const { playing, moment, action } = this.#replay.cursor;
    if (playing || action === null) return;
    const verdict =
      this.#method && verdictOf(this.#method, this.#method.nodes[action], moment.turn)[1];
    this.#voice.textContent = `Round ${moment.round}, ${moment.turn.seat}: ${callOf(moment.turn)}. ${verdict ?? ""}`;
  }

  /** The findings of this moment that are no action's. */
  #setbacks() {
    const { cursor } = this.#replay;
    return this.#analysis?.findings
      .filter(({ action, seq }) => action === null && cursor.indexFrom(seq) === cursor.index)
      .map((found) => findingNote(found, `${found.title}: ${found.seat}, round ${found.round}`));
  }

  #overview() {
    const { info, start, cursor } = this.#replay;
    const outcome = h("div");
    showOutcome(outcome, info);
    const wins = this.#method?.nodes.filter(({ success }) => success) ?? [];
    const keys = [h("kbd", {}, "Space"), " plays, ", h("kbd", {}, "→"), " steps"];
    return [
      outcome,
      cursor.index === 0 &&
        h(
          "p",
          { class: "muted" },
          keys,
          this.#analysis ? ", and a node in the graph shows why it counts." : ".",
        ),
      h(
        "ul",
        { class: "marks-key hint", "aria-label": "Marks on the scrubber" },
        MARKS.map((kind) => h("li", {}, h("span", { class: `mark-${kind}` }), kind)),
      ),
      wins.length > 0 &&
        section(
          "Met a checkpoint",
          this.#links(wins.map(({ action, reason }) => [action, reason])),
        ),
      start.checkpoints.length > 0 && section("Story", literal(start.scenario.task.story, "muted")),
    ];
  }

  #turn(turn) {
    const fault = faultOf(turn);
    const place = `${turn.number == null ? "" : `#${turn.number} · `}round ${turn.round}`;
    const head = h(
      "header",
      {},
      tokenElement(this.#replay.looks.get(turn.seat)),
      h(
        "p",
        { class: "row-head" },
        h("strong", {}, turn.seat),
        h("span", { class: "row-round" }, place),
      ),
      h(
        "p",
        { class: "why-call literal" },
        iconElement("tool", turn.tool ?? turn.kind),
        `${callOf(turn)} `,
        fault && h("span", { class: "tag bad" }, fault),
      ),
    );
    const result = literal(turn.message?.text ?? turn.result ?? turn.reason, "why-result");
    if (turn.kind === "lost_turn")
      return [
        head,
        result,
        h("p", { class: "hint" }, "A lost turn is no action, and is not in the graph."),
      ];
    return [head, result, ...(this.#analysis ? this.#reasons(turn) : [])];
  }

  #reasons(action) {
    const [{ methods, findings, labels }, chosen] = [this.#analysis, this.#method];
    const here = (each) => each.action === action.number;
    const causes = chosen?.causes(action.number).map(({ from, reason }) => [from, reason]) ?? [];
    const effects = chosen?.effects(action.number).map(({ to }) => [to]) ?? [];
    const lit = chosen?.ancestry(action.number).nodes.size;
    const inOrder = methods.toSorted((a, b) => (b === chosen) - (a === chosen));
    return [
      inOrder.map((method) => this.#verdict(method, action)),
      !methods.length && h("p", { class: "hint" }, "Nothing has traced this episode yet."),
      findings.filter(here).map((found) => findingNote(found, found.title)),
      labels.some(here) &&
        section("Raters' labels", h("ul", {}, labels.filter(here).map(labelRow))),
      causes.length > 0 &&
        section(`Drew on (${plural(lit, "action")} in all)`, this.#links(causes)),
      effects.length > 0 && section("Enabled", this.#links(effects)),
    ];
  }

  #verdict(method, action) {
    const node = method.nodes[action.number];
    const [tone, verdict, otherwise] = verdictOf(method, node, action);
    return h(
      "div",
      { class: "why-verdict", "data-method": method.key, "data-tone": tone },
      h(
        "p",
        { class: "spread" },
        h("strong", {}, method.name),
        h("span", { class: `tag ${tone}` }, verdict),
      ),
      literal(node.reason || otherwise),
      method.judge && !method.unasked.includes(action.number) && this.#callsOf(method, action),
    );
  }

  #callsOf(method, { number }) {
    if (this.#calls.moment !== this.#shown)
      this.#calls = { moment: this.#shown, byMethod: new Map() };
    const { byMethod } = this.#calls;
    const load = () => this.#replay.source.judgeCalls(method, number);
    if (!byMethod.has(method.key)) byMethod.set(method.key, judgeCalls(load));
    return byMethod.get(method.key);
  }

  #links(links) {
    const { cursor, looks, actions } = this.#replay;
    const row = ([number, reason]) => {
      const action = actions[number];
      return h(
        "li",
        {},
        tokenElement(looks.get(action.seat)),
        h(
          "p",
          { class: "row-head" },
          actionLink(cursor, number, { class: "covers" }, action.seat),
          h("span", { class: "row-call" }, callOf(action)),
          h("span", { class: "row-round" }, `#${number} · r${action.round}`),
        ),
        literal(reason, "hint"),
      );
    };
    const rest = links.length - MAX_LINKS;
    return [
      h("ul", { class: "why-links" }, links.slice(0, MAX_LINKS).map(row)),
      rest > 0 && h("p", { class: "hint" }, `The graph shows ${count(rest)} more.`),
    ];
  }
}
