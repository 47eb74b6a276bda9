// @ts-check
// What stands in place of the graphs while they would give away the verdict on a study's open tie.
import { fill, h } from "../dom.js";
import { plural } from "../format.js";

/** @typedef {{ study: string, given_by: string, count: number }} OpenTies */

/** @param {OpenTies} ties */
function tiesLink({ study, given_by: givenBy, count }) {
  const isOfModels = givenBy === "model";
  const href = `/studies/${study}/ties${isOfModels ? "?given_by=model" : ""}`;
  const words = `${plural(count, "open tie")}${isOfModels ? " among models" : ""} in ${study}`;
  return h("a", { class: "button primary", href }, words);
}

/**
 * Resolves if the reader asks for the verdicts all the same.
 * @param {HTMLElement} host @param {OpenTies[]} ties
 */
export function offerToReveal(host, ties) {
  return new Promise((onclick) => {
    const why =
      "The graphs, verdicts and findings are hidden. Raters are split on an action here, and you settle such ties without seeing a verdict.";
    const reveal = h("button", { type: "button", onclick }, "Show them anyway");
    const ways = h("p", {}, ties.map(tiesLink), reveal);
    fill(host, h("div", { class: "empty open-ties" }, h("p", {}, why), ways));
  });
}
