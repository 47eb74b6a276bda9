// A workflow team's panel: its timeline beside its graph, tied to the map in both directions.
import { fill, h, setText } from "../dom.js";
import { agentOf } from "../episode/wording.js";
import { plural } from "../format.js";
import { addShortcut } from "../keys.js";
import { About } from "./about.js";
import { Flow } from "./flow.js";
import { Spans } from "./spans.js";
import { Story } from "./story.js";

export const TAB = "Work";
const KEY = "✓ succeeded · ✕ failed · ! out of turns · ■ cut short by the episode's end";

export class WorkflowPanel {
  #story = new Story([], []);
  #size = -1;
  #pickedId = null;
  #seq = Infinity;
  #map = null;
  // While a pick moves the map and the replay, their answers must not pick something else.
  #picking = false;
  // The seat that the map follows only because its worker was picked.
  #pickedSeat = null;
  #options;
  #spans;
  #flow;
  #about;
  #summary = h("p", { class: "muted" });
  #flowTitle = h("h3", { class: "eyebrow" });
  #names = h("button", { type: "button", class: "quiet", hidden: true }, "Names");

  /**
   * `pane` gets the picked item in words, and `onpick(item)` is told of the user's picks.
   * `load` and `turnLink` are About's.
   */
  constructor(host, pane, options) {
    const { looks } = (this.#options = options);
    const onpick = (id) => this.#pick(this.#story.find(id));
    this.#spans = new Spans(looks, onpick);
    this.#flow = new Flow(looks, onpick);
    this.#about = new About({ ...options, onpick });
    this.#names.onclick = () => {
      this.#flow.name(!this.#flow.named);
      this.#mark(true);
    };
    fill(pane, this.#about.element);
    fill(
      host,
      h("header", {}, h("h2", { class: "eyebrow" }, "Workers"), this.#summary),
      h("header", {}, this.#flowTitle, this.#names),
      this.#spans.element,
      this.#flow.element,
      h("p", { class: "hint" }, KEY),
      h("p", { class: "hint" }, "Dashed: waits for that step's result"),
    );
    addShortcut(["u", "i"], "Previous or next worker or workflow", (key) => {
      const { items } = this.#story;
      const next = items[items.indexOf(this.#picked) + (key === "i" ? 1 : -1)];
      if (next && !host.hidden) this.#pick(next);
    });
  }

  get #picked() {
    return this.#story.find(this.#pickedId);
  }

  /** `events` are those of the lead and its workers. Both lists only ever grow. */
  show(events, turns) {
    if (events.length + turns.length === this.#size) return;
    this.#size = events.length + turns.length;
    const { calls, workers } = (this.#story = new Story(events, turns));
    const { lead } = this.#options.start;
    const figures = `${plural(calls.length, "call")}, ${plural(workers.length, "worker")}`;
    setText(this.#summary, `${lead.mode} lead: ${agentOf(lead)} · ${figures}`);
    this.#spans.show(this.#story);
    this.#mark(false);
  }

  /** The map on show, if there is one. Following a seat on it picks that seat's worker. */
  tie(map) {
    if (map === this.#map) return;
    this.#map = map;
    let followed = null;
    map?.addEventListener("follow", () => {
      const isNew = map.followed && map.followed !== followed;
      followed = map.followed;
      if (!isNew || this.#picking) return;
      this.#select(this.#story.workerAt(followed, this.#seq));
      this.#options.onfollow();
    });
  }

  /** For a replay. The pick goes with the followed seat, or else with the one that acts. */
  moveTo({ seq, turn }) {
    this.#seq = seq;
    if (this.#picking) return;
    const seat = this.#map?.followed ?? turn?.seat;
    this.#select(seat && this.#story.workerAt(seat, seq));
  }

  /** For a replay that has moved on: a pick no longer holds the map and the panel to its seat. */
  release() {
    if (this.#picking || !this.#pickedSeat) return;
    if (this.#map?.followed === this.#pickedSeat) this.#map.follow(null);
    this.#pickedSeat = null;
  }

  pickWorker(seat, seq) {
    this.#pick(this.#story.workerAt(seat, seq));
  }

  #pick(item) {
    this.#picking = true;
    this.#pickedSeat = item.seat;
    this.#map?.follow(item.seat ?? null);
    this.#options.onpick(item);
    this.#picking = false;
    this.#select(item);
  }

  #select(item) {
    const isNew = item?.id !== this.#pickedId;
    this.#pickedId = item?.id;
    this.#mark(isNew);
  }

  #mark(reveal) {
    const [{ calls, workers }, picked, seq] = [this.#story, this.#picked, this.#seq];
    const given = workers.filter(({ start }) => picked?.start.given?.includes(start.worker));
    const own = picked?.workers ? picked : picked?.call;
    const call = own ?? calls.findLast(({ id }) => id <= seq) ?? calls[0];
    this.#spans.mark(picked, given, seq);
    this.#about.show(picked, given);
    if (call) this.#flow.show(call, picked, seq);
    setText(this.#flowTitle, `Workflow ${call?.start.call ?? ""}`);
    Object.assign(this.#names, { hidden: !call, ariaPressed: this.#flow.named });
    if (!reveal || !picked) return;
    for (const view of [this.#spans, this.#flow])
      view.elementOf(picked)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
