// @ts-check
// Under a message in the chat pane: whom it reached, who lost it, and its cost.
import { fill, h } from "../dom.js";
import { copiesOf } from "../episode/channel.js";
import { plural } from "../format.js";

/** @import {Copy, Episode, Message} from "../episode/channel.js" */

// With more seats than this in one list, they are counted, and named on hover.
const MAX_NAMED = 4;

/** @type {WeakMap<Element, Message>} */
const messages = new WeakMap();

/** The words before and after the seats' names. @param {Copy} copy */
function phraseOf({ fate, due }) {
  return {
    arrived: ["✓ reached", due ? ` in r${due}` : ""],
    waiting: ["→ reaches", ` in r${due}`],
    lost: ["✕ lost to", ""],
    late: ["✕ too late for", ""],
    unknown: ["? sent to", ""],
  }[fate];
}

/** @param {HTMLElement} element @param {Episode} episode @param {Message} message */
function show(element, episode, message) {
  const copies = copiesOf(episode, message);
  const state = copies.map(({ fate }) => fate).join();
  if (element.dataset.fates === state) return;
  element.dataset.fates = state;
  const groups = Map.groupBy(copies, (copy) => phraseOf(copy).join());
  const receipts = [...groups.values()].map((group) => {
    const [[before, after], names] = [phraseOf(group[0]), group.map(({ to }) => to).join(", ")];
    const whom = group.length > MAX_NAMED ? plural(group.length, "seat") : names;
    return h("span", { "data-fate": group[0].fate, title: names }, `${before} ${whom}${after}`);
  });
  const isMetered = message.cost != null && episode.start.channel?.allowance != null;
  fill(element, receipts, isMetered && h("span", {}, plural(message.cost, "byte")));
}

/**
 * What goes below a message's text. Without a channel, nothing.
 * @param {Episode} episode @param {Message} message
 */
export function receiptsOf(episode, message) {
  if (!copiesOf(episode, message).length) return [];
  const element = h("p", { class: "receipts" });
  messages.set(element, message);
  show(element, episode, message);
  const cut = message.cut && h("del", { dir: "auto" }, message.cut);
  return [cut && h("p", { class: "cut-off literal" }, "Cut off: ", cut), element];
}

/** A message's fate changes after its row is made. @param {Element} host @param {Episode} episode */
export function updateReceipts(host, episode) {
  for (const element of host.querySelectorAll(".receipts")) {
    const message = messages.get(element);
    if (message) show(/** @type {HTMLElement} */ (element), episode, message);
  }
}
