// What fills the middle of the live page in each view. A stage is made from the view's Episode,
// and has `update(episode, events)`, `setLive(live)` and `close()`, and perhaps `map` and `turns`.
import { fill, h, setText } from "../dom.js";
import { agentOf, callOf } from "../episode/wording.js";
import { plural } from "../format.js";
import { tokenElement } from "../looks.js";
import { WorldMap } from "../map/world-map.js";
import { SeatCard } from "../panes/seat-card.js";
import { TurnPane } from "../panes/turn.js";

// With more seats than this, cards give up their roomy layout.
const ROOMY_SEATS = 12;

class MapStage {
  #episode;
  #live = false;
  cards = new Map();

  constructor(episode, label) {
    this.#episode = episode;
    this.mapHost = h("div");
    this.map = new WorldMap(this.mapHost, { label });
  }

  update(episode, events) {
    this.map.update(episode, events);
    this.setLive(this.#live);
  }

  setLive(live) {
    this.#live = this.map.live = live;
    for (const card of this.cards.values()) card.update(this.#episode, live);
  }

  close() {
    this.map.close();
  }
}

export class WorldStage extends MapStage {
  constructor(host, episode) {
    super(episode, "Map of the world");
    const pick = (seat) => this.map.follow(seat === this.map.followed ? null : seat);
    const { size } = episode.looks;
    const dense = size > ROOMY_SEATS;
    // Rows of equal length: ten seats make two rows of five, and six make two of three.
    const columns = Math.ceil(size / Math.ceil(size / (dense ? 7 : 5)));
    for (const seat of episode.looks.keys()) {
      this.cards.set(seat, new SeatCard(episode, seat, { onpick: pick, room: dense ? 3 : 4 }));
    }
    this.map.addEventListener("follow", () => {
      for (const [seat, { button }] of this.cards)
        button.setAttribute("aria-pressed", seat === this.map.followed);
    });
    const attributes = {
      class: "seat-cards",
      "aria-label": "Seats",
      "data-dense": dense,
      "data-wide": columns <= 3,
    };
    const cards = h(
      "ul",
      attributes,
      [...this.cards.values()].map(({ element }) => element),
    );
    cards.style.setProperty("--columns", columns);
    fill(host, h("div", { class: "world-stage" }, this.mapHost, cards));
  }
}

export class SeatStage extends MapStage {
  #instruction = h("span");
  #worker = h(
    "p",
    { class: "literal seat-instruction" },
    h("span", { class: "eyebrow" }, "Instruction "),
    this.#instruction,
  );

  constructor(host, episode, { run }) {
    const { viewer, start } = episode;
    super(episode, `Map of what ${viewer} knows`);
    this.cards.set(viewer, new SeatCard(episode, viewer));
    this.turns = new TurnPane((seq) => run.turn(seq));
    const { brief } = start.seats[viewer];
    const own = h(
      "div",
      {
        class: "seat-own",
        tabindex: 0,
        role: "region",
        "aria-label": `The state and brief of ${viewer}`,
      },
      h("ul", {}, this.cards.get(viewer).element),
      this.#worker,
      h(
        "p",
        { class: "literal" },
        h("span", { class: "eyebrow" }, "Brief "),
        brief.replace(/^## .*\n/, "").trim(),
      ),
      h("p", { class: "hint" }, `Played by ${agentOf(start.seats[viewer])}`),
    );
    fill(host, h("div", { class: "seat-stage" }, this.mapHost, own, this.turns.element));
  }

  update(episode, events) {
    super.update(episode, events);
    this.turns.update(episode);
    const worker = episode.working.get(episode.viewer);
    this.#worker.hidden = !worker;
    setText(this.#instruction, worker?.instruction ?? "");
  }
}

export class GridStage {
  #parts = [];
  #sizes;

  constructor(host, episode, { watch, linkTo }) {
    const cells = [...episode.looks].map(([seat, look]) => {
      const [mapHost, note] = [h("div"), h("span", { class: "muted" }, "joining…")];
      const map = new WorldMap(mapHost, {
        label: `Map of what ${seat} knows`,
        fixed: true,
        small: true,
      });
      const stream = watch(seat, (view, events) => {
        map.update(view, events);
        const turn = view.lastTurns.get(seat);
        setText(note, turn ? callOf(turn) : `sees ${plural(view.sight.get(seat).size, "thing")}`);
      });
      this.#parts.push(map, stream);
      const caption = h("p", {}, tokenElement(look), linkTo(seat, { class: "covers" }, seat), note);
      return h("li", { "data-seat": seat }, mapHost, caption);
    });
    const grid = h("ul", { class: "grid-stage", "aria-label": "Every seat's view" }, cells);
    this.#sizes = new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => {
        const side = (columns) =>
          Math.min(width / columns, height / Math.ceil(cells.length / columns));
        const choices = cells
          .map((_, i) => i + 1)
          .filter((columns) => columns === 1 || width / columns >= 130);
        grid.style.setProperty(
          "--columns",
          choices.reduce((best, next) => (side(next) > side(best) ? next : best)),
        );
      },
    );
    this.#sizes.observe(grid);
    fill(host, grid);
  }

  update() {}

  setLive() {}

  close() {
    this.#sizes.disconnect();
    for (const part of this.#parts) part.close();
  }
}
