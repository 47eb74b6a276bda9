// @ts-check
// Each unmet checkpoint, with its inputs and what became of them.
import { h } from "../dom.js";
import { count } from "../format.js";
import { tokenElement } from "../looks.js";
import { actionLink } from "../replay/links.js";

/** @import { Need, Story, Unmet } from "./types.js" */

/** @param {Need} need @param {Story} story */
function needRow({ depth, what, status, is_first_missing: isFirst, seat, action }, story) {
  const look = seat && story.looks.get(seat);
  const row = h(
    "li",
    { "data-first-missing": isFirst },
    h("span", { class: "need-what" }, h("span", { class: "muted" }, "needs "), what),
    h(
      "span",
      {},
      look && tokenElement(look),
      action === null ? status : actionLink(story.cursor, action, {}, status),
      isFirst && [" ", h("span", { class: "tag bad" }, "stopped here")],
    ),
  );
  row.style.setProperty("--depth", Math.min(depth, 6));
  return row;
}

/** @param {Unmet[]} unmet @param {Story} story */
export function unmetList(unmet, story) {
  const items = unmet.map(({ checkpoint, achieved, required, needs }) => [
    h(
      "h3",
      {},
      checkpoint,
      h("span", { class: "muted" }, ` ${count(achieved)} of ${count(required)}`),
    ),
    needs.length > 0 &&
      h(
        "ul",
        { class: "needs" },
        needs.map((need) => needRow(need, story)),
      ),
  ]);
  return items.length > 0 && items;
}
