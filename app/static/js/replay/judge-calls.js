// A judge's stored requests and replies about one action. They load when opened.
import { fill, h } from "../dom.js";
import { count, money } from "../format.js";
import { messageText } from "../panes/calls.js";

const exact = (name, text) => [
  h("h3", { class: "eyebrow" }, name),
  h("pre", { dir: "auto" }, text),
];

function callParts({ request, reply, usage, faults, split }) {
  const facts = [
    `tokens: ${count(usage.input_tokens)} in, ${count(usage.output_tokens)} out`,
    `cost ${money(usage.cost)}`,
    split && "holds a part of the evidence",
  ];
  return h(
    "div",
    {},
    h("p", { class: "hint" }, facts.filter(Boolean).join(" · ")),
    faults.map((fault) => h("p", { class: "fault literal" }, fault)),
    (request.messages ?? []).map((message) =>
      exact(`Sent as ${message.role}`, messageText(message)),
    ),
    exact("Reply", messageText(reply) || "(empty)"),
  );
}

export function judgeCalls(load) {
  const body = h("div");
  const say = (text) => fill(body, h("p", { class: "hint literal" }, text));
  async function ontoggle({ target }) {
    if (!target.open) return;
    say("Loading…");
    try {
      const calls = await load();
      if (calls.length) fill(body, calls.map(callParts));
      else say("No stored request asked the judge about this action.");
    } catch (error) {
      say(error.message);
    }
  }
  return h("details", { ontoggle }, h("summary", {}, "The judge's request and reply"), body);
}
