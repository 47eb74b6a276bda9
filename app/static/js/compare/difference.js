// @ts-check
// The first turn that the two episodes took differently, in words.
import { fill, h } from "../dom.js";
import { callOf } from "../episode/wording.js";
import { letter } from "./letter.js";

/**
 * @import {Side} from "./side.js"
 * @typedef {{kind: string, round: number, seat: string, seqs: (number | null)[]}} Difference
 */

/** @type {Record<string, string>} */
const OUTCOMES = { done: "done", walking: "still walking", refused: "refused" };

/** @param {Side} side @param {number | null} seq @param {Difference} difference */
function turnIn(side, seq, { kind, round }) {
  const turn = side.events.find((event) => event.seq === seq);
  if (!turn) return h("span", {}, side.rounds < round ? "had ended" : "had no turn");
  const said = turn.message ? `: “${turn.message.text}”` : "";
  const outcome = kind === "outcome" || turn.outcome === "refused" ? OUTCOMES[turn.outcome] : "";
  const text = `${callOf(turn)}${outcome && ` (${outcome})`}${said}`;
  const [query, name] =
    turn.kind === "action"
      ? [`action=${turn.number}`, `#${turn.number}`]
      : [`turn=${seq}`, "lost turn"];
  const link = { href: `/episodes/${side.id}/replay?${query}`, title: "Open it in the replay" };
  return h("span", { title: text }, h("a", link, name), " ", h("bdi", {}, text));
}

/**
 * @param {HTMLElement} host
 * @param {Side[]} sides
 * @param {Difference | null} difference
 * @param {() => void} onclick Goes to the difference.
 */
export function showDifference(host, sides, difference, onclick) {
  if (!difference) {
    const extent = sides.every((side) => side.isFinished) ? "" : ", as far as both have played";
    const text = ` Each seat made the same calls in the same rounds${extent}.`;
    fill(host, h("p", {}, h("strong", {}, "No action differs."), text));
    return;
  }
  const { round, seat, seqs } = difference;
  fill(
    host,
    h("p", { class: "compare-first" }, h("strong", {}, "First difference:"), ` round ${round}, ${seat}`),
    sides.map((side, i) =>
      h("p", { class: "compare-turn" }, letter(side.name), turnIn(side, seqs[i], difference)),
    ),
    h("button", { type: "button", title: "Go there (D)", onclick }, "Go there"),
  );
}
