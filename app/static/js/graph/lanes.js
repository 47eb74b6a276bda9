// The graph on the page: it scrolls under lane names and round numbers that stay in view.
import { fill, h, oncePerFrame } from "../dom.js";
import { tokenElement } from "../looks.js";
import { drawBackdrop } from "./backdrop.js";
import { Grid } from "./grid.js";
import { ratio } from "./method.js";
import { Network } from "./network.js";
import { pagePalette } from "./style.js";

const [MIN_COLUMN, MAX_COLUMN] = [12, 72];
const [MIN_LANE, MAX_LANE] = [14, 64];
// An episode too long to fit even at the least width scrolls anyway, so it gets room.
const SCROLLED_COLUMN = 18;
// Room for a ring in the last lane.
const FOOT = 3;
const MAX_ZOOM = 4;
const DENSE_LANES = 12;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export class Lanes {
  #drawing = null;
  #grid = null;
  #cells = new Map();
  #zoom = 1;
  #now = { round: 0, action: null, ancestry: null };
  #drawn = {};
  #onpick;
  #corner = h("div", { class: "lanes-corner" });
  #ruler = h("div", { class: "lanes-ruler", "aria-hidden": "true" });
  #names = h("ul", { class: "lanes-names" });
  #backdrop = h("canvas");
  #visHost = h("div", { class: "lanes-network" });
  #network = new Network(this.#visHost);
  #window = h(
    "div",
    { class: "lanes-window", "aria-hidden": "true" },
    this.#backdrop,
    this.#visHost,
  );
  #ring = h("div", { class: "lanes-ring", hidden: true });
  #sheet = h(
    "div",
    { class: "lanes-sheet" },
    [this.#corner, this.#ruler, this.#names],
    h("div", { class: "lanes-field" }, this.#window, this.#ring),
  );
  #tip = h("div", { class: "map-details lanes-tip", hidden: true });
  #redraw = oncePerFrame(() => this.#draw());

  constructor(host, onpick) {
    this.#onpick = onpick;
    this.element = h(
      "div",
      {
        class: "lanes",
        id: "lanes",
        tabindex: 0,
        role: "application",
        "aria-roledescription": "graph",
        "aria-label": "Actions by seat and round. The arrow keys move between them.",
        onscroll: this.#redraw,
        onkeydown: (event) => this.#press(event),
      },
      this.#sheet,
    );
    fill(host, this.element, this.#tip);
    this.#window.addEventListener("click", (event) => {
      const id = this.#nodeAt(event);
      if (id !== undefined) onpick(id);
    });
    this.#window.addEventListener("pointermove", (event) => this.#hover(event));
    this.#window.addEventListener("pointerleave", () => (this.#tip.hidden = true));
    new ResizeObserver(() => this.#layOut()).observe(this.element);
    document.addEventListener("themechange", this.#redraw);
  }

  show(drawing) {
    this.#drawing = drawing;
    this.#cells = new Map(drawing.nodes.map(({ id, x, y }) => [`${x} ${y}`, id]));
    const { method, versus } = drawing;
    this.#sheet.toggleAttribute("data-dense", drawing.looks.size > DENSE_LANES);
    const shares = !versus && method?.traced.per_seat;
    const measure = method?.figures.progress ? "progress" : "share";
    fill(this.#corner, h("span", {}, "Seat"), shares && h("span", {}, measure));
    fill(
      this.#names,
      [...drawing.looks].map(([seat, look]) => laneName(seat, look, shares, measure)),
    );
    this.#layOut();
  }

  /** `now` has the `round`, and the `action` and its `ancestry`, which may be null. */
  point(now) {
    this.#now = now;
    this.element.dataset.picked = now.action ?? "";
    this.element.dataset.lit = now.ancestry?.nodes.size ?? 0;
    this.#reveal();
    this.#redraw();
  }

  zoom(factor) {
    this.#zoom = clamp(this.#zoom * factor, 1, MAX_ZOOM);
    this.#layOut();
  }

  get #view() {
    const { scrollLeft: left, scrollTop: top, clientWidth, clientHeight } = this.element;
    const { offsetWidth, offsetHeight } = this.#corner;
    return { left, top, width: clientWidth - offsetWidth, height: clientHeight - offsetHeight };
  }

  #layOut() {
    const [drawing, { width, height }] = [this.#drawing, this.#view];
    if (!drawing || width <= 0 || height <= 0) return;
    const fitting = Grid.columnToFit(drawing, width - 1);
    const fitted = fitting < MIN_COLUMN ? SCROLLED_COLUMN : Math.min(fitting, MAX_COLUMN);
    const column = Math.min(fitted * this.#zoom, MAX_COLUMN);
    const least = this.#zoom > 1 ? Math.min(MIN_LANE * this.#zoom, 34) : MIN_LANE;
    const lane = clamp(Math.floor(((height - FOOT) / drawing.looks.size) * 4) / 4, least, MAX_LANE);
    const grid = (this.#grid = new Grid(drawing, column, lane));
    const sizes = { lane, column, "graph-width": grid.width, "graph-height": grid.height + FOOT };
    for (const [name, size] of Object.entries(sizes))
      this.#sheet.style.setProperty(`--${name}`, `${size}px`);
    const tick = ({ round, x }) => {
      const label = h("span", {}, round);
      label.style.left = `${x}px`;
      return label;
    };
    fill(this.#ruler, grid.ticks.map(tick));
    this.#reveal();
    this.#redraw();
  }

  #reveal() {
    if (!this.#grid) return;
    const { action, round } = this.#now;
    const { left, top, width, height } = this.#view;
    const { drawing, column, lane } = this.#grid;
    const columnOf = drawing.rounds.findLast((each) => each.round <= round)?.x ?? 0;
    const [x, y] = action === null ? [this.#grid.left(columnOf), null] : this.#grid.at(action);
    this.#ring.hidden = action === null;
    if (action !== null) {
      const size = 2 * this.#grid.radius + (drawing.mark(action).success ? 14 : 9);
      Object.assign(this.#ring.style, { left: `${x}px`, top: `${y}px`, width: `${size}px` });
    }
    if (x < left + column || x > left + width - column) this.element.scrollLeft = x - width / 2;
    if (y !== null && (y < top + lane / 2 || y > top + height - lane / 2))
      this.element.scrollTop = y - height / 2;
  }

  #draw() {
    const [grid, palette, view] = [this.#grid, pagePalette(), this.#view];
    if (!grid || view.width <= 0 || view.height <= 0) return;
    const state = { grid, palette, ...view };
    if (Object.keys(state).some((key) => state[key] !== this.#drawn[key])) {
      const size = { width: `${view.width}px`, height: `${view.height}px` };
      for (const { style } of [this.#window, this.#backdrop]) Object.assign(style, size);
      this.#network.draw(grid, palette, view);
      this.#tip.hidden = true;
      this.#drawn = state;
      this.element.dataset.drawn = "";
    }
    drawBackdrop(this.#backdrop, grid, palette, view, this.#now);
  }

  /** The whole of a cell stands for its node, which makes a small one easy to hit. */
  #nodeAt({ clientX, clientY }) {
    const [box, { left, top }] = [this.#window.getBoundingClientRect(), this.#view];
    const grid = this.#grid;
    const x = Math.floor((clientX - box.left + left - grid.left(0)) / grid.column);
    return this.#cells.get(`${x} ${Math.floor((clientY - box.top + top) / grid.lane)}`);
  }

  #hover(event) {
    const [id, tip] = [this.#nodeAt(event), this.#tip];
    tip.hidden = id === undefined;
    this.#window.style.cursor = tip.hidden ? "" : "pointer";
    if (tip.hidden) return;
    fill(
      tip,
      this.#drawing.describe(id).map((text) => h("p", { dir: "auto" }, text)),
    );
    const beside = (at, size, room) => (at + size + 20 > room ? at - size - 14 : at + 14);
    tip.style.left = `${beside(event.clientX, tip.offsetWidth, innerWidth)}px`;
    tip.style.top = `${beside(event.clientY, tip.offsetHeight, innerHeight)}px`;
  }

  /** Up and down go to the nearest lane that has a node in this column. */
  #press(event) {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by || !this.#drawing?.nodes.length) return;
    event.preventDefault();
    if (this.#now.action === null) return this.#onpick(0);
    const { x, y } = this.#drawing.nodes[this.#now.action];
    for (let lane = y + by; lane >= 0 && lane < this.#drawing.looks.size; lane += by) {
      if (this.#cells.has(`${x} ${lane}`)) return this.#onpick(this.#cells.get(`${x} ${lane}`));
    }
  }
}

function laneName(seat, look, shares, measure) {
  const share = shares ? shares[seat] : undefined;
  const title =
    share === null
      ? `${seat} has no actions, or some that are unjudged`
      : share !== undefined && `${seat}: ${measure} ${ratio(share)} of its own actions`;
  const bar = shares && h("span", { class: "share" }, share === null ? "–" : ratio(share, 2));
  if (bar) bar.style.setProperty("--share", share ?? 0);
  const name = h("span", { class: "lane-name" }, seat);
  const row = h("li", { title: title || seat, "data-seat": seat }, tokenElement(look), name, bar);
  row.style.setProperty("--seat", look.colour);
  return row;
}
