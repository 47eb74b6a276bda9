// All that a rater is shown of an episode, at a moment that the rater can move.
import { fill, h, part, setText } from "../dom.js";
import { Episode } from "../episode/fold.js";
import { plural } from "../format.js";
import { iconElement } from "../icons.js";
import { looksOf, tokenElement } from "../looks.js";
import { WorldMap } from "../map/world-map.js";
import { GoalPane } from "../panes/goal.js";
import { showHoldings } from "./holdings.js";
import { ASIDE_ROWS, callElement, faultTag, resultElement } from "./rows.js";
import { Stepper } from "./stepper.js";
import { Timeline } from "./timeline.js";

const UNIT = part("main").dataset.unit;
const IS_OF_CCE = "cce" in part("main").dataset;
const IS_WHOLE = ["seat", "episode"].includes(UNIT);
const AS_PROGRESS = IS_OF_CCE ? "Read “success” as its progress towards the goal." : " ";
const OUTCOMES = {
  succeeded: { tone: "good", icon: "won", heading: "The team succeeded" },
  failed: { tone: "bad", icon: "failed", heading: "The team failed", advice: AS_PROGRESS },
  unverified: { tone: "", icon: "stopped", heading: "The outcome is unknown", advice: AS_PROGRESS },
};

export class Evidence {
  map = new WorldMap(part("map"), { label: "Map at this moment" });
  timeline = new Timeline(part("timeline"), (action) => this.go(action));
  #goal = new GoalPane(part("goal"));
  #stepper = new Stepper(part("stepper"), {
    step: (way) => this.step(way),
    go: (action) => action !== this.#cursor && this.go(action),
    home: () => this.home(),
  });
  #events;
  #question;
  #cursor = null;
  #episode = null;

  /** `events` are the whole blind episode, and `number` is the action in question, or `seat` the seat. */
  open(events, number, seat) {
    const actions = events.filter(({ kind }) => kind === "action");
    // For a whole seat or episode, the subject is only where the rater starts.
    const subject = IS_WHOLE
      ? (actions.find((action) => action.seat === seat) ?? actions[0])
      : actions.find((action) => action.number === number);
    [this.#events, this.#episode] = [events, null];
    const asides = events.filter(({ kind }) => kind in ASIDE_ROWS);
    this.#question = { actions, asides, subject, looks: looksOf(events[0].seats) };
    Object.assign(this.#question, { seat: seat ?? subject.seat, unit: UNIT, isWhole: IS_WHOLE });
    this.#showTask(events[0], events.at(-1));
    if (IS_WHOLE) this.#showWhole();
    else this.#showSubject();
    this.timeline.open(this.#question);
    this.home();
  }

  home() {
    this.go(this.#question.subject);
    this.map.follow(UNIT === "episode" ? null : this.#question.seat);
  }

  /** Through the actions that the timeline lists. */
  step(way) {
    const beyond = ({ number }) => (number - this.#cursor.number) * way > 0;
    this.go(this.timeline.listed[way > 0 ? "find" : "findLast"](beyond));
  }

  stepRound(way) {
    const { listed } = this.timeline;
    const beyond = ({ round }) => (round - this.#cursor.round) * way > 0;
    const round = listed[way > 0 ? "find" : "findLast"](beyond)?.round;
    this.go(listed.find((action) => action.round === round));
  }

  toEnd(way) {
    this.go(this.#question.actions.at(way > 0 ? -1 : 0));
  }

  go(action) {
    if (!action) return;
    this.#cursor = action;
    // Events count from 1, so this many come before the action.
    const before = action.seq - 1;
    const since = this.#episode && this.#events.slice(this.#episode.seq, before);
    if (!since || this.#episode.seq > before || since.some(({ kind }) => kind === "action")) {
      this.#episode = Episode.of(this.#events.slice(0, before));
      this.map.show(this.#episode);
    } else this.#play(since);
    if (!IS_OF_CCE && !IS_WHOLE) showHoldings(this.#episode, "Just before this action");
    this.#play([action]);
    if (IS_WHOLE) showHoldings(this.#episode, "Just after this action");
    if (this.map.followed && this.map.followed !== action.seat) this.map.follow(action.seat);
    this.#goal.update(this.#episode);
    this.#stepper.update(this.#question, action);
    this.timeline.point(action);
    this.#showSeen(action);
  }

  #play(events) {
    for (const event of events) this.#episode.apply(event);
    this.map.update(this.#episode, events);
  }

  #showTask({ scenario: { task }, briefing, seats, checkpoints }, end) {
    const { tone, icon, heading, advice } = OUTCOMES[end.status] ?? OUTCOMES.unverified;
    setText(part("task-title"), task.title);
    fill(
      part("outcome"),
      h(
        "p",
        { class: `notice ${tone}` },
        iconElement("state", icon),
        h(
          "span",
          {},
          h("strong", {}, `${heading}${tone && ` in round ${end.round}`}.`),
          advice && ` ${end.reason} ${advice}`,
        ),
      ),
    );
    part("goal").hidden = !checkpoints.length;
    // Without checkpoints, the goal is only in the words that the team was given.
    setText(part("task-story"), (checkpoints.length ? task.story : briefing) ?? "");
    const sections = [briefing, ...Object.values(seats).map(({ brief }) => brief)];
    const lines = sections.join("\n\n").split(/^#+ (.*)\n/m);
    fill(
      part("briefing-text"),
      lines.map((text, i) =>
        i % 2 ? h("h3", {}, text) : text.trim() && h("p", { class: "literal" }, text.trim()),
      ),
    );
  }

  #showSubject() {
    const { subject, looks } = this.#question;
    fill(
      part("subject"),
      tokenElement(looks.get(subject.seat)),
      h(
        "div",
        {},
        h("p", { class: "eyebrow" }, `The ${UNIT} in question · round ${subject.round}`),
        h(
          "p",
          { class: "subject-deed" },
          h("strong", {}, subject.seat),
          " ",
          callElement(subject),
          " ",
          faultTag(subject),
        ),
        resultElement(subject) || h("p", { class: "result" }, "Its result was not recorded."),
      ),
    );
    part("subject").scrollTop = 0;
  }

  #showWhole() {
    const { actions, seat, looks } = this.#question;
    const isSeat = UNIT === "seat";
    const own = actions.filter((action) => !isSeat || action.seat === seat);
    const size = `${plural(own.length, "action")} in ${plural(actions.at(-1).round, "round")}`;
    fill(
      part("subject"),
      isSeat ? tokenElement(looks.get(seat)) : h("span"),
      h(
        "div",
        {},
        h("p", { class: "eyebrow" }, `The ${UNIT} in question`),
        h("p", { class: "subject-deed" }, h("strong", {}, isSeat ? seat : "The whole team")),
        h("p", { class: "result" }, `${size}. Step through them with ← and →.`),
      ),
    );
  }

  #showSeen(action) {
    const isSubject = !IS_WHOLE && action === this.#question.subject;
    setText(part("seen-title"), `What ${action.seat} saw`);
    setText(part("seen-when"), isSubject ? "on this turn" : `in round ${action.round}`);
    const lines = (action.observation || "This was not recorded.").split("\n");
    fill(
      part("seen-text"),
      lines.map((line) => h("p", { class: "literal" }, line)),
    );
    part("seen-text").scrollTop = 0;
  }
}
