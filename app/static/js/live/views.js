// Which view is on show. It lives in the URL: nothing for the world, `?view=SEAT`, or `?view=*`.
import { fill, h } from "../dom.js";
import { iconElement } from "../icons.js";
import { addShortcut } from "../keys.js";
import { tokenElement } from "../looks.js";
import { asked, urlWith } from "../url.js";

export const WORLD = "";
// No seat can have this name.
export const ALL = "*";
// With more seats than this, only the chosen one's name has room.
const NAMED_SEATS = 6;

const urlOf = (view) => urlWith({ view: view === WORLD ? null : view });

export function addViewKeys(views) {
  addShortcut(["w"], "World view", () => views.choose(WORLD));
  addShortcut(["a"], "All views", () => views.choose(ALL));
  addShortcut(["[", "]"], "Previous or next view", (key) => views.step(key === "]" ? 1 : -1));
}

export class Views {
  #host;
  #onchange;
  #seats = [];

  constructor(host, onchange) {
    [this.#host, this.#onchange] = [host, onchange];
    addEventListener("popstate", () => this.#changed());
    this.#draw(new Map());
  }

  get current() {
    return asked("view") ?? WORLD;
  }

  choose(view) {
    if (view === this.current) return;
    history.pushState(null, "", urlOf(view));
    this.#changed();
  }

  /** Moves along World, each seat and All views, and round again. */
  step(by) {
    const order = [WORLD, ...this.#seats, ALL];
    this.choose(order.at((order.indexOf(this.current) + by) % order.length));
  }

  offer(looks) {
    if (!this.#seats.length) this.#draw(looks);
  }

  linkTo = (view, attributes, ...content) => {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.choose(view);
    };
    return h("a", { href: urlOf(view), "data-view": view, onclick, ...attributes }, ...content);
  };

  #draw(looks) {
    this.#seats = [...looks.keys()];
    const seatLink = ([seat, look]) =>
      this.linkTo(
        seat,
        { class: "view-seat", title: `What ${seat} knows`, "aria-label": seat },
        tokenElement(look),
        h("span", { class: "view-name" }, seat),
      );
    this.#host.toggleAttribute("data-dense", looks.size > NAMED_SEATS);
    fill(
      this.#host,
      this.linkTo(WORLD, {}, iconElement("state", "world"), "World"),
      h("div", { class: "view-seats" }, [...looks].map(seatLink)),
      this.linkTo(ALL, {}, h("span", { class: "sign sign-grid" }), "All views"),
    );
    this.#mark();
  }

  #changed() {
    this.#mark();
    this.#onchange();
  }

  #mark() {
    for (const link of this.#host.querySelectorAll("a")) {
      link.setAttribute("aria-current", link.dataset.view === this.current);
      if (link.dataset.view === this.current)
        link.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }
}
