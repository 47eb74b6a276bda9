// @ts-check
// The rounds that the reference team has to spare when it takes over, drawn behind the scrubber.
import { fill, h } from "../dom.js";
import { plural } from "../format.js";

/** @import { Explanation, SpareRounds, Story } from "./types.js" */

const ABOUT =
  "The rounds that the scripted reference team has left when it takes over at a point and wins. " +
  "It is tried at the dots. At a red one it loses.";

/** @param {SpareRounds} takeover */
function takeoverText({ round, spare }) {
  const result = spare === null ? "loses" : `wins with ${plural(spare, "round")} to spare`;
  return `From round ${round}, the reference team ${result}`;
}

/** Makes room at once, so that the scrubber stays where it is. @param {HTMLElement} scrubber */
export function addSpareAxis(scrubber) {
  scrubber.before(h("p", { class: "spare-axis", title: ABOUT }));
}

/**
 * `cause` is the index of the moment that the verdict names.
 * @param {HTMLElement} scrubber @param {Explanation} found @param {Story} story @param {number | undefined} cause
 */
export function drawSpareRounds(scrubber, found, { cursor }, cause) {
  const across = (/** @type {number} */ index) => `${(100 * index) / cursor.last}%`;
  if (cause !== undefined) {
    const mark = h("span", { class: "mark mark-cause", title: found.summary, "data-index": cause });
    mark.style.left = across(cause);
    scrubber.append(mark);
    if (found.verdict === "fatal") {
      const after = h("span", { class: "spare-none", title: "From here on, nobody could win" });
      after.style.left = mark.style.left;
      scrubber.prepend(after);
    }
  }
  const axis = scrubber.parentElement?.querySelector(".spare-axis");
  if (!axis) return;
  if (!found.spare.length) return void fill(axis, h("span", {}, "No takeover was tried"));
  const most = Math.max(0, ...found.spare.map(({ spare }) => spare ?? 0));
  const labels = ["Rounds to spare", most || "", "0"].map((text) => h("span", {}, text));
  fill(axis, labels);
  const points = found.spare
    // A takeover comes just before its action, which is the moment before that action's own.
    .map((one) => ({ one, index: (cursor.indexOfAction(one.action) ?? cursor.last) - 1 }))
    .toSorted((a, b) => a.index - b.index)
    .map(({ one, index }) => ({
      one,
      index,
      x: across(index),
      y: `${100 - (100 * (one.spare ?? 0)) / (most || 1)}%`,
    }));
  // A slope from the last chance to the next takeover would show wins where there are none.
  const end = found.verdict === "last_chance" ? (cause ?? Infinity) : Infinity;
  const filled = points.filter(({ index }, at) => at === 0 || index < end);
  const outline = filled.map(({ x, y }) => `${x} ${y}`);
  const area = h("span", { class: "spare-area" });
  area.style.clipPath = `polygon(${points[0].x} 100%, ${outline}, ${filled.at(-1)?.x} 100%)`;
  const dots = points.map(({ one, index, x, y }) => {
    const attributes = { title: takeoverText(one), "data-index": index };
    const dot = h("span", { ...attributes, class: "spare-dot", "data-spare": one.spare ?? "none" });
    Object.assign(dot.style, { left: x, top: y });
    return dot;
  });
  scrubber.prepend(h("div", { class: "spare", "aria-hidden": "true" }, area, dots));
}
