// @ts-check
// Where every seat truly is and what it holds, which a question's judge is shown too.
import { fill, h, part } from "../dom.js";
import { isPlaced } from "../episode/wording.js";
import { itemList, words } from "../format.js";

/**
 * @typedef {object} Seat
 * @property {number} x
 * @property {number} y
 * @property {number} [hp]
 * @property {boolean} [retired]
 * @property {Record<string, number>} [bag]
 * @property {Record<string, string>} [gear]
 */

/** @param {Seat} seat */
function factsOf(seat) {
  const gear = Object.values(seat.gear ?? {}).map(words);
  const facts = [
    isPlaced(seat) && `at (${seat.x}, ${seat.y})`,
    seat.hp != null && `health ${seat.hp}`,
    seat.retired && "retired",
    seat.bag ? `carries ${itemList(seat.bag) || "nothing"}` : "bag not recorded",
    gear.length > 0 && `has ${gear.join(", ")} equipped`,
  ];
  return facts.filter(Boolean).join(" · ");
}

/**
 * @param {{looks: Map<string, unknown>, things: Map<string, Seat>}} episode
 * @param {string} when
 */
export function showHoldings({ looks, things }, when) {
  const rows = [...things]
    .filter(([name]) => looks.has(name))
    .map(([name, seat]) => [h("dt", {}, name), h("dd", {}, factsOf(seat))]);
  fill(part("holdings"), h("p", { class: "eyebrow" }, when), h("dl", {}, rows));
}
