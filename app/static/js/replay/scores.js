// The figures of the method on show: what its CCE means, hand-overs, and a judge's audit and cost.
import { fill, h } from "../dom.js";
import { count, money, percent, plural, words } from "../format.js";
import { ratio } from "../graph/method.js";
import { cceMethod } from "../page-data.js";
import { actionLink } from "./links.js";

const MAX_MISSED = 30;

const hint = (...content) => h("p", { class: "hint literal" }, content);
const section = (heading, ...content) =>
  h("section", {}, h("h2", { class: "eyebrow" }, heading), content);
const figure = (name, value) =>
  h("div", { "data-figure": name }, h("dt", {}, name), h("dd", {}, value));
const known = (value, format) => (value == null ? "unknown" : format(value));

function headline(method) {
  const { figures, traced, measure, judge, progressShare } = method;
  const { status, total, question, chat_share: chatShare, lost_turns: lost } = figures;
  const outcome = {
    failed: "A failed episode scores 0 by definition. The graph traces the progress that it made.",
    unverified: "An episode with no known outcome is never scored. The graph traces its progress.",
  };
  const unjudged = traced.unjudged.length;
  const open = unjudged > 0 && status === "succeeded";
  return section(
    measure,
    judge &&
      h(
        "p",
        { class: "literal" },
        progressShare && "Progress traced by ",
        h("strong", {}, judge),
        ` · guideline ${method.guideline}`,
      ),
    h(
      "dl",
      { class: "figures" },
      figure(question ? "Share marked" : "CCE", open ? "not known yet" : method.cce),
      !question && !progressShare && figure("Per turn", known(figures.per_turn, ratio)),
      open && figure("Bounds", method.cce),
      progressShare && figure("Progress share", progressShare),
      figure(
        progressShare ? "Made progress" : "Counted",
        `${count(traced.contributing.length)} of ${count(total)}`,
      ),
      unjudged > 0 && figure(judge ? "Unjudged" : "Not yet tried", count(unjudged)),
      !judge && [
        figure("Chat share", known(chatShare, percent)),
        figure(
          progressShare ? "Progress, no chat" : "Without chat",
          known(traced.without_chat, ratio),
        ),
      ],
    ),
    figures.many_lost_turns &&
      !question &&
      h(
        "p",
        { class: "notice warn", "data-flag": "lost-turns" },
        `Over 5% lost turns: ${count(lost)} of ${count(total + lost)}. They are no actions, which raises CCE. Go by per turn.`,
      ),
    hint([outcome[status], about(figures)].filter(Boolean).join(" ")),
    figures.by_team.map(({ team, actions, contributing }) =>
      hint(`${team} made ${plural(actions, "action")}, of which ${count(contributing)} count.`),
    ),
  );
}

function about({ method, judge, question, is_papers: isPapers }) {
  if (question) return `The judge was asked: "${question}" That is not the paper's question.`;
  if (judge && !isPapers) return "A model's verdicts on the paper's question, under other rules.";
  return cceMethod(method)?.description;
}

function audit({ against, checked, unjudged, missed, missed_share: share }, cursor) {
  const what = cceMethod(against)?.audit_label ?? against;
  const links = missed.slice(0, MAX_MISSED).map((n) => [actionLink(cursor, n, {}, `#${n}`), " "]);
  return h(
    "div",
    { "data-audit": against },
    h(
      "p",
      {},
      checked
        ? [
            "Missed ",
            h("strong", {}, `${count(missed.length)} of ${count(checked)}`),
            ` ${what} (${percent(share)})`,
          ]
        : `No verdict on ${what} to check`,
      unjudged > 0 && `; ${count(unjudged)} unjudged`,
    ),
    missed.length > 0 && hint(links.flat(), missed.length > MAX_MISSED && "…"),
  );
}

function spent(name, usage) {
  const parts = [
    plural(usage.calls, "call"),
    `tokens ${count(usage.input_tokens)} in, ${count(usage.output_tokens)} out`,
    usage.split_calls > 0 && `${count(usage.split_calls)} split to fit`,
    usage.faulty_calls > 0 && `${count(usage.faulty_calls)} with a faulty reply`,
  ];
  const cost = h("strong", {}, money(usage.cost));
  return h(
    "p",
    {},
    `${name} `,
    cost,
    h("span", { class: "muted" }, ` · ${parts.filter(Boolean).join(" · ")}`),
  );
}

function judging({ judge, audits, usage }, { reviews, has_ledger: hasLedger }, cursor) {
  const review = reviews.find((each) => each.judge === judge);
  return section(
    "The judge's audit and cost",
    audits.map((each) => audit(each, cursor)),
    !hasLedger && hint("With no ledger, there is nothing to audit the judge against."),
    spent("Cost of the trace", usage),
    review?.usage.calls > 0 && spent("Cost of reading the chat", review.usage),
  );
}

function handOvers({ traced: { hand_overs: rows } }) {
  if (!rows.length) return null;
  const head = (name, title) => h("th", { class: "figure", title }, name);
  const row = ({ giver, receiver, transfers, contributing, edges }) =>
    h(
      "tr",
      {},
      h("td", {}, `${words(giver)} → ${words(receiver)}`),
      [transfers, contributing, edges].map((value) => h("td", { class: "figure" }, count(value))),
    );
  const heads = [
    h("th", { class: "eyebrow" }, "Hand-overs"),
    head("Made", "Transfers of items from one role to the other"),
    head("Count", "Those of them that this method counts"),
    head("Edges", "Edges from one role's counted actions to the other's, but for walks"),
  ];
  return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows.map(row)));
}

export function showScores(host, analysis, method, cursor) {
  if (!method)
    return fill(host, section("CCE", hint("There is none until a judge has traced the episode.")));
  fill(
    host,
    headline(method),
    method.judge && judging(method, analysis, cursor),
    handOvers(method),
  );
}
