// @ts-check
// Both episodes' CCE. Every method that either has gets the same place on both sides.
import { h } from "../dom.js";
import { Method } from "../graph/method.js";
import { request } from "../net/api.js";
import { cceMethod } from "../page-data.js";

/** @import {Side} from "./side.js" */

/** @param {string} name @param {string} value @param {string} title */
const figure = (name, value, title) =>
  h("div", { "data-figure": name, title }, h("dt", {}, name), h("dd", {}, value));

/** By key. @param {Side} side @returns {Promise<Map<string, any>>} */
async function methodsOf(side) {
  if (!side.isFinished) return new Map();
  const { methods } = await request(`/api/episodes/${side.id}/analysis`);
  return new Map(methods.map((/** @type {any} */ each) => [each.key, new Method(each, [])]));
}

/** @param {Side} side @param {any} method Nothing if the episode was not traced by it. */
function cceOf(side, method) {
  if (!["succeeded", "failed"].includes(side.status)) return "not scored";
  if (!method) return "not traced";
  if (method.figures.question) return method.cce;
  if (side.status === "failed") return "0 by definition";
  return method.figures.many_lost_turns ? `${method.cce}, over 5% lost turns` : method.cce;
}

/** @param {Side[]} sides */
export async function showCce(sides) {
  const results = await Promise.allSettled(sides.map(methodsOf));
  const found = results.map((result) => (result.status === "fulfilled" ? result.value : new Map()));
  const all = [...new Map(found.flatMap((methods) => [...methods])).values()];
  const nameOf = (/** @type {any} */ { measure, judge, guideline }) => {
    const isAmbiguous = all.filter((other) => other.judge === judge).length > 1;
    return judge ? `${measure}, ${judge}${isAmbiguous ? `, ${guideline}` : ""}` : measure;
  };
  sides.forEach((side, i) => {
    const [host, result] = [side.part("figures"), results[i]];
    if (result.status === "rejected") host.append(figure("CCE", "unknown", result.reason.message));
    else if (!all.length) host.append(figure("CCE", cceOf(side, null), "No method has traced it."));
    else
      for (const method of all) {
        const about = `The share of actions that contributed. ${cceMethod(method.method)?.description}`;
        host.append(figure(nameOf(method), cceOf(side, found[i].get(method.key)), about));
      }
  });
}
