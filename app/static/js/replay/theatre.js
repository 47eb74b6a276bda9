// Shows the chosen view at the cursor's moment, on the live page's stages.
import { fill, h } from "../dom.js";
import { Timeline } from "../episode/timeline.js";
import { GridStage, SeatStage, WorldStage } from "../live/stages.js";
import { ALL, Views, WORLD } from "../live/views.js";
import { showAlert } from "../pages/alert.js";

// Past these, the map would still be animating one turn long after the next had been taken.
const MAX_ANIMATED_SPEED = 8;
const MAX_ANIMATED_TURNS = 2;

export class Theatre {
  stage = null;
  #host;
  #options;
  #timelines;
  #timeline = null;
  #watchers = new Set();
  #shownIndex = 0;

  /** `onshow(episode)` gets the view's episode whenever it changes. */
  constructor(host, viewsHost, { source, cursor, events, onshow }) {
    [this.#host, this.#options] = [host, { source, cursor, onshow }];
    const world = new Timeline(events);
    this.#timelines = new Map([[null, Promise.resolve(world)]]);
    this.views = new Views(viewsHost, () => this.open());
    this.views.offer(world.episode.looks);
    cursor.addEventListener("move", () => this.#moved());
    cursor.addEventListener("pace", () => this.#spotlight());
  }

  /** The seat whose view is on show, or null. */
  get viewer() {
    return [WORLD, ALL].includes(this.views.current) ? null : this.views.current;
  }

  async open() {
    const view = this.views.current;
    this.#clear("Loading the view…");
    let timeline;
    try {
      timeline = await this.#timelineOf(this.viewer);
    } catch (error) {
      const way = this.views.linkTo(WORLD, {}, "Show the world");
      if (view === this.views.current) this.#clear(`${error.message} `, way);
      return;
    }
    if (view !== this.views.current || this.stage) return;
    const { source, cursor } = this.#options;
    const Stage = this.viewer ? SeatStage : view === ALL ? GridStage : WorldStage;
    this.#timeline = timeline;
    this.stage = new Stage(this.#host, timeline.at(cursor.moment.seq), {
      run: source,
      watch: (seat, onchange) => this.#watch(seat, onchange),
      linkTo: this.views.linkTo,
    });
    this.#show(false);
  }

  #clear(...message) {
    this.stage?.close();
    this.stage = null;
    fill(this.#host, h("p", { class: "empty literal" }, message));
  }

  #timelineOf(seat) {
    if (!this.#timelines.has(seat)) {
      const loading = this.#options.source.events(seat);
      this.#timelines.set(
        seat,
        loading.then((events) => new Timeline(events, seat)),
      );
      loading.catch(() => this.#timelines.delete(seat));
    }
    return this.#timelines.get(seat);
  }

  #watch(seat, onchange) {
    let timeline = null;
    const show = (animated) => {
      const events = timeline?.seek(this.#options.cursor.moment.seq);
      if (timeline) onchange(timeline.episode, animated ? events : null);
    };
    this.#watchers.add(show);
    this.#timelineOf(seat).then(
      (loaded) => {
        timeline = loaded;
        if (this.#watchers.has(show)) show(false);
      },
      (error) => showAlert(error.message),
    );
    return { close: () => this.#watchers.delete(show) };
  }

  #moved() {
    const { index, playing, speed } = this.#options.cursor;
    const turns = index - this.#shownIndex;
    if (this.stage) this.#show(playing ? speed <= MAX_ANIMATED_SPEED : turns <= MAX_ANIMATED_TURNS);
  }

  #show(animated) {
    const { cursor, onshow } = this.#options;
    const events = this.#timeline.seek(cursor.moment.seq);
    this.#shownIndex = cursor.index;
    this.stage.update(this.#timeline.episode, animated ? events : null);
    for (const show of this.#watchers) show(animated);
    this.#spotlight();
    onshow(this.#timeline.episode);
  }

  #spotlight() {
    const { moment, playing } = this.#options.cursor;
    // A seat's map must not tell who acts out of its sight.
    const actor = this.viewer ? null : moment.turn?.seat;
    this.stage?.map?.spotlight(actor, !playing);
    for (const [seat, { element }] of this.stage?.cards ?? []) {
      element.toggleAttribute("data-acting", seat === actor);
      if (seat === actor && !playing) element.scrollIntoView({ block: "nearest" });
    }
  }
}
