// A model's call in full: the exact text that it was sent, and its reply.
import { h } from "../dom.js";
import { count, money, plural } from "../format.js";

const json = (value) => JSON.stringify(value, null, 2);
export const text = (content) => h("pre", { dir: "auto" }, content);
export const section = (heading, ...content) =>
  h("section", {}, h("h3", { class: "eyebrow" }, heading), content);

export function messageText({ content, tool_calls }) {
  const said = Array.isArray(content)
    ? content.map((piece) => piece.text ?? json(piece))
    : [content];
  const calls = (tool_calls ?? []).map(
    (call) => `${call.function?.name} ${call.function?.arguments}`,
  );
  return [...said, ...calls].filter(Boolean).join("\n");
}

/** Gives a maker of parts that are filled only when opened, and stay open when made again. */
export function folds() {
  const opened = new Set();
  return (name, content) => {
    const details = h("details", { open: opened.has(name) });
    const sync = () => {
      opened[details.open ? "add" : "delete"](name);
      if (details.open && details.children.length === 1) details.append(text(content()));
    };
    details.append(h("summary", {}, name));
    details.addEventListener("toggle", sync);
    sync();
    return details;
  };
}

export function callParts(call, reasoning, folded) {
  const { model, request, reply, usage, seconds, retries, dropped_settings, trimmed_turns } = call;
  const messages = request.messages ?? [];
  const earlier = () =>
    messages
      .slice(0, -1)
      .map((each) => `[${each.role}]\n${messageText(each)}`)
      .join("\n\n");
  const facts = [
    model,
    `tokens: ${count(usage.input_tokens)} in, ${count(usage.output_tokens)} out`,
    `cost ${money(usage.cost)}`,
    `${seconds.toFixed(1)} s`,
    retries > 0 && `retried ${plural(retries, "time")}`,
    trimmed_turns > 0 && `${plural(trimmed_turns, "old turn")} trimmed`,
    dropped_settings.length > 0 && `dropped ${dropped_settings.join(", ")}`,
  ];
  return [
    h("p", { class: "hint" }, facts.filter(Boolean).join(" · ")),
    section(
      "Sent",
      messages.length > 1 && folded("Briefing and earlier messages", earlier),
      text(messageText(messages.at(-1) ?? {})),
      folded("The whole request, as JSON", () => json(request)),
    ),
    reasoning && section("Reasoning", text(reasoning)),
    section(
      "Reply",
      text(messageText(reply) || "(empty)"),
      folded("The whole reply, as JSON", () => json(reply)),
    ),
  ];
}
