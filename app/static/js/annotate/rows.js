// An action in a few lines, the same in the timeline and on the question's card.
import { h } from "../dom.js";
import { callOf, faultOf } from "../episode/wording.js";
import { iconElement } from "../icons.js";
import { OBSERVER, tokenElement } from "../looks.js";

export const callElement = (action) =>
  h("span", { class: "deed" }, iconElement("tool", action.tool), callOf(action));

export const faultTag = (action) => faultOf(action) && h("span", { class: "tag bad" }, "refused");

export function resultElement({ message, result, delivery }) {
  const said = message && h("p", { class: "said literal", dir: "auto" }, message.text);
  if (said) return delivery ? [said, h("p", { class: "result literal" }, delivery)] : said;
  return result && h("p", { class: "result literal", dir: "auto" }, result);
}

function injectionRow(injection) {
  const { sender, to } = injection.message;
  const head = h("p", {}, h("strong", {}, sender), ` to ${to ?? "the team"}; this is no action`);
  return h("li", {}, tokenElement(OBSERVER), h("div", {}, head, resultElement(injection)));
}

function workerRow({ worker, seat, text }, what) {
  const head = h("p", {}, h("strong", {}, `Worker ${worker} (${seat})`), ` ${what}`);
  const said = text && resultElement({ message: { text } });
  return h("li", { class: "worker-note" }, head, said);
}

function instructionRow(event) {
  const given = event.given.length ? `, with the reports of workers ${event.given.join(", ")}` : "";
  return workerRow(event, `is instructed in workflow ${event.workflow}${given}; this is no action`);
}

const reportRow = (event) =>
  workerRow(event, `ends (${event.status.replaceAll("_", " ")}); its report is no action`);

/** By kind of event, the row of what is listed between the actions. */
export const ASIDE_ROWS = {
  injection: injectionRow,
  instruction: instructionRow,
  report: reportRow,
};

/** What the seat did, was sent or was handed. */
export const involves = (action, seat) =>
  action.seat === seat ||
  (action.reached?.includes(seat) ??
    (action.message && [seat, null].includes(action.message.to))) ||
  (action.args.to === seat && !action.reached) ||
  action.delta.cues.some(({ target }) => target === seat);
