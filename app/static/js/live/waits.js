// @ts-check
// The model calls that are held up: why, for which attempt, and for how long.
import { setText } from "../dom.js";
import { duration, plural } from "../format.js";

/** @typedef {{model: string, cause: string, attempt: number, until: string | null}} Wait */

/** @param {HTMLElement} notice @param {Wait[]} waits */
export function showWaits(notice, waits) {
  notice.hidden = !waits.length;
  const wait = waits.find(({ until }) => until) ?? waits[0];
  if (!wait) return;
  const { model, cause, attempt, until } = wait;
  const left = until && duration(Math.ceil((Date.parse(until) - Date.now()) / 1000));
  const next = `Attempt ${attempt} follows${left ? ` in ${left}` : ""}.`;
  const others = waits.length > 1 ? ` ${plural(waits.length, "call")} are waiting.` : "";
  setText(notice, `Waiting for ${model}: ${cause}. ${next}${others}`);
}
