// A scrolling list that keeps only a window of its items in the page, however many there are.
import { h, setText } from "../dom.js";
import { count } from "../format.js";

const WINDOW = 150;
const PAGE = 75;

export class Feed {
  #items = [];
  #rowOf = () => null;
  #from = 0;
  #to = 0;
  // Whether it shows the newest item as it arrives. Scrolling up switches this off.
  #pinned = true;
  #list = h("ol");
  #empty;
  #earlier = h("button", {
    type: "button",
    class: "quiet feed-page",
    hidden: true,
    onclick: () => this.#page(-PAGE),
  });
  #later = h("button", {
    type: "button",
    class: "quiet feed-page",
    hidden: true,
    onclick: () => this.#page(PAGE),
  });
  #latest = h(
    "button",
    { type: "button", class: "feed-latest", hidden: true, onclick: () => this.pin() },
    "Jump to the latest",
  );
  #scroller;

  constructor(label, emptyText) {
    this.#empty = h("p", { class: "empty" }, emptyText);
    const attributes = {
      class: "feed-scroll",
      tabindex: 0,
      role: "log",
      "aria-label": label,
      "aria-live": "off",
    };
    this.#scroller = h("div", attributes, this.#empty, this.#earlier, this.#list, this.#later);
    this.#scroller.addEventListener("scroll", () => this.#scrolled());
    this.element = h("div", { class: "feed" }, this.#scroller, this.#latest);
    new ResizeObserver(() => this.#pinned && this.pin()).observe(this.#scroller);
  }

  /** `items` may have grown or shrunk since the last call. Another array starts the list afresh. */
  update(items, rowOf) {
    this.#rowOf = rowOf;
    if (items !== this.#items) {
      [this.#items, this.#from, this.#to, this.#pinned] = [items, 0, 0, true];
      this.#list.replaceChildren();
    }
    if (this.#pinned || items.length < this.#to) this.pin();
    else this.#show(this.#from, Math.min(items.length, this.#from + WINDOW));
  }

  pin() {
    this.#pinned = true;
    this.#show(Math.max(0, this.#items.length - WINDOW), this.#items.length);
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    if (!clientHeight) return;
    this.#pinned = this.#to === this.#items.length && scrollHeight - scrollTop - clientHeight < 24;
    this.#latest.hidden = this.#pinned;
  }

  #page(by) {
    const from = Math.max(0, Math.min(this.#from + by, this.#items.length - WINDOW));
    const anchor = by < 0 ? this.#list.firstChild : this.#list.lastChild;
    const top = anchor.getBoundingClientRect().top;
    this.#pinned = false;
    this.#show(from, Math.min(this.#items.length, from + WINDOW));
    this.#scroller.scrollTop += anchor.getBoundingClientRect().top - top;
  }

  #show(from, to) {
    const kept = [...this.#list.children];
    const rows = (start, end) => this.#items.slice(start, Math.max(start, end)).map(this.#rowOf);
    kept.forEach((row, i) => (this.#from + i < from || this.#from + i >= to) && row.remove());
    this.#list.prepend(...rows(from, Math.min(this.#from, to)));
    this.#list.append(...rows(Math.max(this.#to, from), to));
    [this.#from, this.#to] = [from, to];
    const after = this.#items.length - to;
    setText(this.#earlier, `Show earlier (${count(from)} more)`);
    setText(this.#later, `Show later (${count(after)} more)`);
    this.#earlier.hidden = !from;
    this.#later.hidden = !after;
    this.#latest.hidden = this.#pinned;
    this.#empty.hidden = to > 0;
  }
}
