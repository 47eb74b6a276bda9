// The Chat and Actions panes, as two tabs.
import { fill, h, setText } from "../dom.js";
import { callOf, faultOf } from "../episode/wording.js";
import { count } from "../format.js";
import { iconElement } from "../icons.js";
import { tokenElement } from "../looks.js";
import { Feed } from "./feed.js";

function row({ looks }, seat, round, attributes, heading, text) {
  const head = h(
    "p",
    { class: "row-head" },
    h("strong", {}, seat),
    heading,
    h("span", { class: "row-round" }, `r${round}`),
  );
  const body = h("p", { class: "row-text literal", dir: "auto" }, text);
  return h("li", attributes, tokenElement(looks.get(seat)), h("div", {}, head, body));
}

function chatRow(episode, { sender, to, round, text }) {
  return row(episode, sender, round, {}, to && h("span", { class: "muted" }, `to ${to}`), text);
}

function turnRow(episode, turn) {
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
    turn.seat,
    turn.round,
    attributes,
    heading,
    turn.message?.text ?? turn.result ?? turn.reason,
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

export class TalkPane {
  #tabs;
  #chosen = 0;

  constructor(host) {
    this.#tabs = TABS.map((tab, index) => {
      const id = tab.name.toLowerCase();
      const [total, feed] = [h("span", { class: "tab-count" }), new Feed(tab.name, tab.empty)];
      const attributes = { type: "button", role: "tab", id: `${id}-tab`, "aria-controls": id };
      const button = h(
        "button",
        { ...attributes, onclick: () => this.#choose(index) },
        tab.name,
        total,
      );
      const panel = h(
        "div",
        { role: "tabpanel", id, "aria-labelledby": `${id}-tab` },
        feed.element,
      );
      return { ...tab, total, feed, button, panel };
    });
    const onkeydown = ({ key }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      this.next();
      this.#tabs[this.#chosen].button.focus();
    };
    const buttons = this.#tabs.map(({ button }) => button);
    fill(
      host,
      h("div", { class: "tabs", role: "tablist", onkeydown }, buttons),
      this.#tabs.map(({ panel }) => panel),
    );
    this.#choose(0);
  }

  update(episode) {
    for (const { items, rowOf, total, feed } of this.#tabs) {
      // A lost turn is listed, but is no action.
      setText(total, count(episode[items].filter(({ kind }) => kind !== "lost_turn").length));
      feed.update(episode[items], (item) => rowOf(episode, item));
    }
  }

  next() {
    this.#choose((this.#chosen + 1) % this.#tabs.length);
  }

  #choose(chosen) {
    this.#chosen = chosen;
    this.#tabs.forEach(({ button, panel }, index) => {
      button.setAttribute("aria-selected", index === chosen);
      button.tabIndex = index === chosen ? 0 : -1;
      panel.hidden = index !== chosen;
    });
  }
}
