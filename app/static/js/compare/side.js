// @ts-check
// One of the two episodes: its map, chat, actions and goal at the end of a round.
import { h, setText } from "../dom.js";
import { Timeline } from "../episode/timeline.js";
import { WorldMap } from "../map/world-map.js";
import { GoalPane } from "../panes/goal.js";
import { TalkPane } from "../panes/talk.js";

/** @typedef {{kind: string, seq: number, round?: number, [field: string]: any}} LogEvent */

/** @type {Record<string, string>} */
const ENDINGS = { succeeded: "Won", failed: "Lost", unverified: "Ended", running: "Playing" };

export class Side {
  #host;
  #timeline;
  #talk;

  /** @param {HTMLElement} host @param {LogEvent[]} events */
  constructor(host, events) {
    this.#host = host;
    this.events = events;
    this.id = String(host.dataset.episode);
    this.name = String(host.dataset.side);
    this.status = String(host.dataset.statusOf);
    this.isFinished = ["succeeded", "failed", "unverified"].includes(this.status);
    this.rounds = events.findLast(({ round }) => round != null)?.round ?? 0;
    this.outcome = ENDINGS[this.status] ?? "Stopped";
    this.actions = events.filter(({ kind }) => kind === "action");
    // An episode can be lost many rounds before it ends.
    const ending = this.status === "failed" ? "Ended" : this.outcome;
    setText(this.part("ended"), `${ending} in round ${this.rounds}`);
    this.#timeline = new Timeline(events);
    this.map = new WorldMap(this.part("map"), { label: `Map of episode ${this.name}` });
    const element = h("div", { class: "goal", tabindex: 0 });
    const goal = new GoalPane(element);
    const tab = { name: "Goal", element, update: goal.update.bind(goal) };
    /** @type {object} */
    const options = { after: [tab], lazy: true, prefix: `${this.name.toLowerCase()}-` };
    this.#talk = new TalkPane(this.part("talk"), options);
  }

  /** @param {string} name */
  part(name) {
    return /** @type {HTMLElement} */ (this.#host.querySelector(`[data-part="${name}"]`));
  }

  /** Past its last round, an episode stays as it ended. @param {number} round @param {boolean} animated */
  show(round, animated) {
    const next = this.events.find((event) => (event.round ?? 0) > round);
    const applied = this.#timeline.seek(next ? next.seq - 1 : Infinity);
    const { episode } = this.#timeline;
    this.map.update(episode, animated ? applied : null);
    this.map.spotlight(null, false);
    this.#talk.update(episode);
    this.#talk.pin();
    this.part("ended").hidden = round < this.rounds;
    const action = next ? this.actions.findLast(({ seq }) => seq < next.seq)?.number : "end";
    const query = action == null ? "" : `?action=${action}`;
    this.part("replay").setAttribute("href", `/episodes/${this.id}/replay${query}`);
  }

  /** Rings a seat on the map, and brings its turn into view. @param {string} seat @param {number | null} seq */
  point(seat, seq) {
    this.map.spotlight(seat, true);
    this.#talk.open("Actions");
    // The list keeps to its end while it is first laid out.
    const reveal = () => {
      const row = this.part("talk").querySelector(`[data-seq="${seq}"]`);
      row?.setAttribute("aria-current", "true");
      row?.scrollIntoView({ block: "nearest" });
    };
    requestAnimationFrame(() => requestAnimationFrame(reveal));
  }

  nextTab() {
    this.#talk.next();
  }
}
