// The Chat and Actions panes, as tabs. A page can add tabs of its own.
import { fill, h, setText } from "../dom.js";
import { EVENT } from "../episode/surprises.js";
import { callOf, faultOf } from "../episode/wording.js";
import { count } from "../format.js";
import { asked, remember } from "../url.js";
import { iconElement } from "../icons.js";
import { OBSERVER, tokenElement } from "../looks.js";
import { Feed } from "./feed.js";
import { receiptsOf, updateReceipts } from "./receipts.js";

const TAGS = { "(planner)": "shared plan", [EVENT]: "in the world" };

function row({ looks }, { seat, round }, attributes, heading, text, onclick, below) {
  const name = onclick ? h("button", { type: "button", class: "covers", onclick }, seat) : seat;
  const head = h(
    "p",
    { class: "row-head" },
    h("strong", {}, name),
    heading,
    h("span", { class: "row-round" }, `r${round}`),
  );
  const body = h("p", { class: "row-text literal", dir: "auto" }, text);
  const token = tokenElement(looks.get(seat) ?? OBSERVER);
  return h("li", attributes, token, h("div", {}, head, body, below));
}

function chatRow(episode, message, onclick) {
  const { sender, to, round, text } = message;
  const heading = [
    to && h("span", { class: "muted" }, `to ${to}`),
    !episode.looks.has(sender) && h("span", { class: "tag" }, TAGS[sender] ?? "injected"),
  ];
  const receipts = receiptsOf(episode, message);
  return row(episode, { seat: sender, round }, {}, heading, text, onclick, receipts);
}

function turnRow(episode, turn, onclick) {
  const fault = faultOf(turn);
  const heading = [
    h(
      "span",
      { class: "row-call", title: callOf(turn) },
      iconElement("tool", turn.tool ?? turn.kind),
      callOf(turn),
    ),
    fault && h("span", { class: "tag bad" }, fault),
  ];
  const attributes = { "data-fault": fault, "data-seq": turn.seq };
  return row(
    episode,
    turn,
    attributes,
    heading,
    turn.message?.text ?? turn.result ?? turn.reason,
    onclick,
  );
}

const TABS = [
  {
    name: "Chat",
    items: "messages",
    rowOf: chatRow,
    empty: "Nobody has spoken yet. The Actions tab shows every turn.",
  },
  { name: "Actions", items: "turns", rowOf: turnRow, empty: "No turn has been taken yet." },
];

function feedTab({ name, items, rowOf, empty }, onpick) {
  const [total, feed] = [h("span", { class: "tab-count" }), new Feed(name, empty)];
  return {
    name,
    total,
    element: feed.element,
    pin: () => feed.pin(),
    // A lost turn is listed, but is no action; nor is an injected message the team's chat.
    tally: (episode) =>
      episode[items].filter(({ kind, sender }) =>
        sender ? episode.looks.has(sender) : kind !== "lost_turn",
      ).length,
    update: (episode) => {
      feed.update(episode[items], (item) => rowOf(episode, item, onpick && (() => onpick(item))));
      updateReceipts(feed.element, episode);
    },
  };
}

export class TalkPane {
  #tabs;
  #chosen = 0;
  #lazy;
  #parameter;
  #episode = null;

  /**
   * `before` and `after` are more tabs, each with a `name`, an `element` and `update(episode)`.
   * One that is `withheld` stays out of sight until it is offered.
   * With `onpick`, a row is a button that hands over its turn or message. With `lazy`, a tab is
   * brought up to date only while it is on show. `prefix` keeps the ids of two panes apart.
   * The tab that the reader picks is kept in the address.
   */
  constructor(host, { before = [], after = [], onpick, lazy = false, prefix = "" } = {}) {
    [this.#lazy, this.#parameter] = [lazy, `${prefix}tab`];
    const feeds = TABS.map((tab) => feedTab(tab, onpick));
    this.#tabs = [...before, ...feeds, ...after].map((tab, index) => {
      const id = prefix + tab.name.toLowerCase();
      const attributes = { type: "button", role: "tab", id: `${id}-tab`, "aria-controls": id };
      const button = h(
        "button",
        { ...attributes, hidden: tab.withheld, onclick: () => this.#pick(index) },
        tab.name,
        tab.total,
      );
      const panel = h("div", { role: "tabpanel", id, "aria-labelledby": `${id}-tab` }, tab.element);
      return { ...tab, button, panel };
    });
    let clicked = false;
    const onpointerup = () => (clicked = true);
    const onfocusout = () => (clicked = false);
    const onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      // After a click, the arrows are still the page's.
      if (!by || clicked) return;
      event.preventDefault();
      this.next(by);
      this.#tabs[this.#chosen].button.focus();
    };
    const buttons = this.#tabs.map(({ button }) => button);
    fill(
      host,
      h("div", { class: "tabs", role: "tablist", onkeydown, onpointerup, onfocusout }, buttons),
      this.#tabs.map(({ panel }) => panel),
    );
    const offered = this.#tabs.filter(({ withheld }) => !withheld);
    const linked = offered.find(({ name }) => name.toLowerCase() === asked(this.#parameter));
    this.#choose(this.#tabs.indexOf(linked ?? offered[0]));
  }

  update(episode) {
    this.#episode = episode;
    this.#tabs.forEach(({ total, tally, update }, index) => {
      if (tally) setText(total, count(tally(episode)));
      if (!this.#lazy || index === this.#chosen) update(episode);
    });
  }

  next(by = 1) {
    this.#pick((this.#chosen + by + this.#tabs.length) % this.#tabs.length);
    if (this.#tabs[this.#chosen].button.hidden) this.next(by);
  }

  offer(name, isOffered) {
    this.#tabs.find((tab) => tab.name === name).button.hidden = !isOffered;
    if (this.#tabs[this.#chosen].button.hidden) this.next();
  }

  /** Has the lists keep to their newest rows again. */
  pin() {
    for (const tab of this.#tabs) tab.pin?.();
  }

  /** Opens a tab, unless the reader has picked one. */
  suggest(name) {
    if (!asked(this.#parameter)) this.open(name);
  }

  open(name) {
    this.#choose(this.#tabs.findIndex((tab) => tab.name === name));
  }

  #pick(index) {
    this.#choose(index);
    remember({ [this.#parameter]: this.#tabs[index].name.toLowerCase() });
  }

  #choose(chosen) {
    this.#chosen = chosen;
    this.#tabs.forEach(({ button, panel }, index) => {
      button.setAttribute("aria-selected", index === chosen);
      button.tabIndex = index === chosen ? 0 : -1;
      panel.hidden = index !== chosen;
    });
    if (this.#lazy && this.#episode) this.#tabs[chosen].update(this.#episode);
  }
}
