// The Findings tab: where the team went wrong, each a link to its moment.
import { fill, h, setText } from "../dom.js";
import { count, plural } from "../format.js";
import { tokenElement } from "../looks.js";
import { actionLink, eventLink } from "./links.js";

const PAGE = 200;

export function findingText({ text, judge, also_by: others }) {
  const also = others.length ? `, and by ${others.join(", ")}` : "";
  const by = judge && h("span", { class: "muted" }, ` Found by the judge ${judge}${also}.`);
  return h("p", { class: "row-text literal", dir: "auto" }, text, by);
}

function notesOf({ has_ledger: hasLedger, findings, findings_problem: problem, reviews }) {
  if (!hasLedger) return ["Findings need the world's true state, which this import does not hold."];
  return [
    !findings.length && !problem && "Nothing was found.",
    problem,
    !reviews.length && "No judge has read the chat, so faults in it are not listed.",
    ...reviews.map(
      ({ judge, messages, unreviewed }) =>
        unreviewed.length &&
        `${judge} has not read ${count(unreviewed.length)} of ${plural(messages, "message")}.`,
    ),
  ].filter(Boolean);
}

export class FindingsPane {
  #looks;
  #cursor;
  #ownTeam;
  #list = h("ol");
  #notes = h(
    "div",
    {},
    h("p", { class: "hint" }, "Findings come with the graph of a finished episode."),
  );
  #more = h("button", { type: "button", class: "quiet feed-page", hidden: true });
  tab = {
    total: h("span", { class: "tab-count" }),
    element: h("div", { class: "feed feed-scroll findings" }, this.#list, this.#more, this.#notes),
    update: () => this.#mark(),
  };

  constructor({ looks, start }, cursor) {
    [this.#looks, this.#ownTeam, this.#cursor] = [looks, start.team, cursor];
  }

  show(analysis) {
    const { findings, has_ledger: hasLedger } = analysis;
    const addPage = () => {
      const from = this.#list.children.length;
      this.#list.append(...findings.slice(from, from + PAGE).map((finding) => this.#row(finding)));
      this.#more.hidden = from + PAGE >= findings.length;
      setText(this.#more, `Show later (${count(findings.length - from - PAGE)} more)`);
      this.#mark();
    };
    fill(this.#list);
    this.#more.onclick = addPage;
    addPage();
    setText(this.tab.total, hasLedger ? count(findings.length) : "");
    fill(
      this.#notes,
      notesOf(analysis).map((note) => h("p", { class: "hint literal" }, note)),
    );
  }

  #mark() {
    for (const row of this.#list.children)
      row.toggleAttribute("data-now", Number(row.dataset.index) === this.#cursor.index);
  }

  #row(finding) {
    const { action, seq, seat, round, title, team } = finding;
    const head = h(
      "p",
      { class: "row-head" },
      action === null
        ? eventLink(this.#cursor, seq, { class: "covers" }, title)
        : actionLink(this.#cursor, action, { class: "covers" }, title),
      h("span", { class: "muted" }, seat, team !== this.#ownTeam && `, ${team ?? "replaced"}`),
      h("span", { class: "row-round" }, `r${round}`),
    );
    const token = tokenElement(this.#looks.get(seat));
    const body = h("div", {}, head, findingText(finding));
    return h("li", { "data-index": this.#cursor.indexFrom(seq) }, token, body);
  }
}
