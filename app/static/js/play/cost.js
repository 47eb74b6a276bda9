// @ts-check
// What a message costs under an allowance, worked out as engine/world/delivery.py does.
import { setText } from "../dom.js";
import { count, plural } from "../format.js";

/** @import {Channel} from "../episode/channel.js" */

/**
 * The start of `whole` that `left` bytes pay for, the rest of it, and the cost.
 * @param {string} whole @param {number} left @param {Channel} channel
 */
export function affordable(whole, left, { fee }) {
  const room = new Uint8Array(Math.max(0, Math.min(left - fee, whole.length * 3)));
  const { read, written } = new TextEncoder().encodeInto(whole, room);
  return { text: whole.slice(0, read), cut: whole.slice(read), cost: fee + written };
}

/**
 * Says below the chat box what is left, and what the message in it would cost.
 * @param {HTMLElement} host @param {string} draft @param {number} left @param {Channel} channel
 */
export function showCost(host, draft, left, channel) {
  const { text, cut, cost } = affordable(draft.trim(), left, channel);
  const isSpent = left <= channel.fee;
  const price = isSpent
    ? "That is too few to send anything."
    : cut
      ? `This message would be cut off after ${plural([...text].length, "character")}.`
      : text
        ? `This message costs ${count(cost)}.`
        : `A message costs ${channel.fee} plus its text.`;
  setText(host, `${plural(left, "byte")} left. ${price}`);
  host.toggleAttribute("data-fault", isSpent || Boolean(cut));
}
