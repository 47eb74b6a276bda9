// @ts-check
// What each seat did with its turns, as one bar a seat.
import { h } from "../dom.js";
import { tokenElement } from "../looks.js";

/** @import { Explanation, Story, Terms } from "./types.js" */

/** @param {Explanation["turns"]} turns @param {Terms} uses @param {Story} story */
export function turnBars(turns, uses, { looks }) {
  const seats = Object.entries(turns);
  const used = Object.keys(uses).filter((use) => seats.some(([, counts]) => counts[use]));
  if (!used.length) return null;
  const legend = used.map((use) =>
    h("li", { title: uses[use][1] || null }, h("span", { "data-use": use }), uses[use][0]),
  );
  const rows = seats.map(([seat, counts]) => {
    const own = used.filter((use) => counts[use]);
    const said = own.map((use) => `${uses[use][0]}: ${counts[use]}`);
    const parts = own.map((use, at) => {
      const part = h("span", { "data-use": use, title: said[at] }, h("span", {}, counts[use]));
      part.style.flexGrow = counts[use];
      return part;
    });
    const look = looks.get(seat);
    return h(
      "li",
      { "data-seat": seat },
      h("span", { class: "loss-seat", title: seat }, look && tokenElement(look), h("span", {}, seat)),
      h("span", { class: "turn-bar", role: "img", "aria-label": said.join(", ") }, parts),
    );
  });
  return [h("ul", { class: "loss-key" }, legend), h("ul", { class: "turn-bars" }, rows)];
}
