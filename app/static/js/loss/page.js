// @ts-check
// Why an episode was lost: the cause above the map, and its details in a panel under it.
import { fill, h } from "../dom.js";
import { addShortcut } from "../keys.js";
import { factList } from "./facts.js";
import { unmetList } from "./needs.js";
import { addSpareAxis, drawSpareRounds } from "./spare.js";
import { turnBars } from "./turns.js";

/** @import { Explanation, Story, Terms } from "./types.js" */

const PANEL = "Why lost";
const REFERENCE_TEAM =
  "The reference team is the scripted one. It takes over with only what each seat had been told.";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Sets what stands between backticks in quotation marks. @param {string} text */
const quoted = (text) => text.split(/`([^`]+)`/).map((bit, at) => (at % 2 ? h("q", {}, bit) : bit));

/** @param {string} title @param {unknown} content */
function column(title, content) {
  const attributes = { "aria-label": title, tabindex: 0 };
  return content && h("section", attributes, h("h2", { class: "eyebrow" }, title), content);
}

/** The moment of the step that the verdict names. @param {Explanation} found @param {Story} story */
function momentOf({ action, round }, { cursor }) {
  if (action !== null) return cursor.indexOfAction(action);
  const index = cursor.moments.findIndex((moment) => moment.turn && moment.round === round);
  return index < 0 ? undefined : index;
}

/** @param {Explanation} found @param {Story} story @param {Terms} verdicts */
function showCause(found, story, verdicts) {
  const [title, meaning] = verdicts[found.verdict ?? "unknown"];
  const index = momentOf(found, story);
  const go = () => story.cursor.go(index);
  // An exported replay has no server to fork on.
  const forkButton = document.querySelector("#show-fork:not([hidden])");
  const fork = () => {
    go();
    part("show-fork").click();
  };
  const buttons = index !== undefined && [
    h("button", { type: "button", title: "Go to this step (X)", onclick: go }, "Go there"),
    forkButton &&
      h(
        "button",
        { type: "button", class: "primary", title: "Play on from just before it", onclick: fork },
        "Fork there",
      ),
  ];
  if (buttons) addShortcut(["x"], "Go to the step at which it was lost", go);
  part("cause").dataset.verdict = found.verdict ?? "";
  fill(
    part("cause"),
    h("span", { class: "tag", title: meaning }, title),
    h(
      "div",
      { class: "literal", tabindex: 0 },
      h("p", {}, h("strong", {}, quoted(found.summary))),
      h("p", { title: REFERENCE_TEAM }, quoted(found.evidence || meaning)),
    ),
    buttons,
  );
}

/**
 * Asks `load` for the explanation, and shows it.
 * @param {() => Promise<Explanation>} load
 * @param {Story & { below: import("../replay/below.js").Below, scrubber: HTMLElement, hasRules: boolean }} story
 */
export function showLoss(load, story) {
  /** @type {Terms[]} */
  const [verdicts, uses] = JSON.parse(part("loss-terms").textContent ?? "").map(Object.fromEntries);
  if (story.hasRules) {
    story.below.add(PANEL, part("loss"));
    addSpareAxis(story.scrubber);
  }

  /** @param {Explanation} found */
  function show(found) {
    showCause(found, story, verdicts);
    drawSpareRounds(story.scrubber, found, story, momentOf(found, story));
    const columns = [
      column("Not met", unmetList(found.unmet, story)),
      column("Private facts", factList(found.facts, story)),
      column("Where the turns went", turnBars(found.turns, uses, story)),
    ];
    const longest = Math.max(8, ...[...story.looks.keys()].map((seat) => seat.length));
    part("loss").style.setProperty("--name-width", `calc(${Math.min(longest, 14)}ch * 0.85 + 24px)`);
    fill(part("loss"), columns);
    story.below.offer(PANEL, columns.some(Boolean));
  }

  /** @param {Error} error */
  function sayFailure(error) {
    const retry = h("button", { type: "button", onclick: ask }, "Try again");
    fill(part("cause"), h("div", { class: "literal" }, `No explanation. ${error.message}`), retry);
    story.below.offer(PANEL, false);
  }

  const ask = () => load().then(show, sayFailure);
  ask();
}
