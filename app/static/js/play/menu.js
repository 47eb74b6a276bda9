// The small menu of actions that opens beside whatever was picked.
import { fill, h } from "../dom.js";
import { iconElement } from "../icons.js";

const MARGIN = 8;

export class Menu {
  #element;
  #onchoose;
  #opener = null;

  constructor(element, onchoose) {
    [this.#element, this.#onchoose] = [element, onchoose];
    // The browser's own dismissal would take the click on the map that opens it for one outside.
    addEventListener("pointerdown", ({ target }) => element.contains(target) || this.close());
    addEventListener("keydown", ({ key }) => ["Escape", "Tab"].includes(key) && this.close());
    element.addEventListener("keydown", (event) => {
      const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!by) return;
      event.preventDefault();
      const items = [...element.querySelectorAll("button")];
      items.at((items.indexOf(document.activeElement) + by) % items.length).focus();
    });
  }

  /** (x, y) is a point of the window. */
  open({ title, note, offers }, x, y) {
    const menu = this.#element;
    this.close();
    this.#opener = document.activeElement;
    menu.ariaLabel = title;
    fill(
      menu,
      h("header", {}, h("strong", {}, title), note && h("p", { class: "hint" }, note)),
      offers.map((offer) => this.#item(offer)),
    );
    menu.showPopover();
    const within = (at, size, room) => Math.max(MARGIN, Math.min(at, room - size - MARGIN));
    menu.style.left = `${within(x + MARGIN, menu.offsetWidth, innerWidth)}px`;
    menu.style.top = `${within(y - 2 * MARGIN, menu.offsetHeight, innerHeight)}px`;
    menu.querySelector("button")?.focus();
  }

  close() {
    if (this.#element.contains(document.activeElement)) this.#opener?.focus();
    this.#element.togglePopover(false);
  }

  #item(offer) {
    const onclick = () => {
      this.close();
      this.#onchoose(offer);
    };
    return h(
      "button",
      { type: "button", role: "menuitem", "data-acts": !offer.asks, onclick },
      iconElement("tool", offer.tool),
      h("span", {}, offer.label, offer.note && h("span", { class: "hint" }, offer.note)),
    );
  }
}
