// The episode's actions by round, with the one in question marked. Only a window is in the page.
import { fill, h, setText } from "../dom.js";
import { callOf } from "../episode/wording.js";
import { count } from "../format.js";
import { tokenElement } from "../looks.js";
import { ASIDE_ROWS, callElement, faultTag, involves, resultElement } from "./rows.js";

const REACH = 60;
const FILTERS = [
  { name: "All", keeps: () => true },
  { name: "No waits", keeps: (action) => action.tool !== "sleep" },
  { name: "This seat", keeps: (action, seat) => involves(action, seat) },
  { name: "Chat", keeps: (action) => action.message },
];

const wordsOf = (action) =>
  `${action.seat} ${callOf(action)} ${action.result} ${action.message?.text ?? ""}`;
const plain = (text) => text.toLowerCase().replaceAll("_", " ");

export class Timeline {
  /** The actions that pass the filter, which always include the one in question. */
  listed = [];
  #filter = 0;
  #window = [0, 0];
  #question;
  #cursor;
  #onpick;
  #tabs;
  #list = h("ol");
  #none = h("p", { class: "empty" }, "No other action matches. Try another word or tab.");
  #earlier = h("button", { class: "quiet feed-page", onclick: () => this.#widen(-1) });
  #later = h("button", { class: "quiet feed-page", onclick: () => this.#widen(1) });
  #scroller;

  constructor(host, onpick) {
    this.#onpick = onpick;
    this.#tabs = FILTERS.map(({ name }, index) =>
      h("button", { "aria-pressed": String(!index), onclick: () => this.#choose(index) }, name),
    );
    this.search = h("input", {
      type: "search",
      placeholder: "Find an item, seat or word",
      "aria-label": "Find in the timeline",
      oninput: () => this.#relist(),
      onkeydown: ({ key }) => ["Enter", "Escape"].includes(key) && this.search.blur(),
    });
    const attributes = {
      class: "feed-scroll",
      tabindex: 0,
      role: "group",
      "aria-label": "Actions",
    };
    this.#scroller = h("div", attributes, this.#earlier, this.#list, this.#later, this.#none);
    fill(
      host,
      h("div", { class: "tabs", role: "group", "aria-label": "Which actions" }, this.#tabs),
      h("p", { class: "find" }, this.search, h("kbd", {}, "/")),
      this.#scroller,
    );
  }

  /** `question` holds the episode's `actions`, `asides` and `looks`, and the `subject`. */
  open(question) {
    [this.#question, this.#cursor] = [question, question.subject];
    this.search.value = "";
    this.#relist();
  }

  point(action) {
    this.#cursor = action;
    const at = this.#nearest();
    if (at < this.#window[0] || at >= this.#window[1]) this.#centre();
    else this.#mark(action === this.#question.subject);
  }

  nextFilter() {
    this.#choose((this.#filter + 1) % FILTERS.length);
  }

  #choose(filter) {
    this.#filter = filter;
    this.#tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", index === filter));
    this.#relist();
  }

  #relist() {
    const { actions, subject, seat } = this.#question;
    const sought = plain(this.search.value.trim());
    const keeps = (action) =>
      FILTERS[this.#filter].keeps(action, seat) &&
      (!sought || plain(wordsOf(action)).includes(sought));
    this.listed = actions.filter((action) => action === subject || keeps(action));
    this.#none.hidden = this.listed.length > 1 || actions.length === 1;
    this.#centre();
  }

  #nearest() {
    return Math.max(
      0,
      this.listed.findLastIndex(({ number }) => number <= this.#cursor.number),
    );
  }

  #centre() {
    this.#draw(this.#nearest() - REACH, this.#nearest() + REACH);
    this.#mark(true);
  }

  #widen(way) {
    const [[from, to], scroller] = [this.#window, this.#scroller];
    const [height, top] = [scroller.scrollHeight, scroller.scrollTop];
    this.#draw(way < 0 ? from - 2 * REACH : from, way > 0 ? to + 2 * REACH : to);
    scroller.scrollTop = top + (way < 0 ? scroller.scrollHeight - height : 0);
  }

  #draw(first, last) {
    const [from, to] = [Math.max(0, first), Math.min(this.listed.length, last)];
    this.#window = [from, to];
    const rows = this.listed.slice(from, to).map((action, i, shown) => {
      const begins = action.round !== shown[i - 1]?.round;
      const since = this.listed[from + i - 1]?.seq ?? 0;
      return [
        begins && h("li", { class: "round-mark eyebrow" }, `Round ${action.round}`),
        this.#asides(since, action.seq),
        this.#row(action),
        action === this.listed.at(-1) && this.#asides(action.seq, Infinity),
      ];
    });
    fill(this.#list, rows);
    setText(this.#earlier, `Show earlier (${count(from)} more)`);
    setText(this.#later, `Show later (${count(this.listed.length - to)} more)`);
    [this.#earlier.hidden, this.#later.hidden] = [!from, to === this.listed.length];
  }

  #asides(after, before) {
    return this.#question.asides
      .filter(({ seq }) => after < seq && seq < before)
      .map((aside) => ASIDE_ROWS[aside.kind](aside));
  }

  #row(action) {
    const { subject, seat, unit, isWhole } = this.#question;
    const isSubject = !isWhole && action === subject;
    const waits = action.tool === "sleep" && action.outcome !== "refused" && !isSubject;
    const attributes = {
      "data-number": action.number,
      "data-subject": isSubject,
      "data-own": unit === "seat" && action.seat === seat,
      "data-waits": waits,
      "aria-current": action === this.#cursor && "step",
      onclick: () => this.#onpick(action),
    };
    return h(
      "li",
      attributes,
      tokenElement(this.#question.looks.get(action.seat)),
      h(
        "div",
        {},
        isSubject && h("p", { class: "eyebrow" }, `The ${unit} in question`),
        h("p", {}, h("strong", {}, action.seat), " ", callElement(action), " ", faultTag(action)),
        !waits && resultElement(action),
      ),
    );
  }

  #mark(centred) {
    const scroller = this.#scroller;
    const rowOf = ({ number }) => this.#list.querySelector(`li[data-number="${number}"]`);
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    rowOf(this.#cursor)?.setAttribute("aria-current", "step");
    const { offsetTop: top, offsetHeight: height } = rowOf(this.listed[this.#nearest()]);
    const spare = Math.max(0, scroller.clientHeight - height);
    // What came after decides the answer, so it gets more of the room.
    const [least, most] = centred ? [0.3, 0.3] : [0.15, 0.8];
    scroller.scrollTop = Math.max(
      top - spare * most,
      Math.min(scroller.scrollTop, top - spare * least),
    );
  }
}
