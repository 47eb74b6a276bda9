// @ts-check
// Two episodes of a task on one clock, which counts rounds.
import { showCce } from "../compare/cce.js";
import { Chart } from "../compare/chart.js";
import { showDifference } from "../compare/difference.js";
import { Side } from "../compare/side.js";
import { fill, h, setText } from "../dom.js";
import { addShortcut } from "../keys.js";
import { Clock } from "../replay/clock.js";
import { serverSource } from "../replay/server-source.js";
import { addClockControls, button } from "../replay/transport.js";
import { asked, remember } from "../url.js";
import { showAlert } from "./alert.js";
import { addMapKeys } from "./map-keys.js";

/** @import {Difference} from "../compare/difference.js" */

const ROUND_MS = 1200;
// Past this, the maps would still be animating one round long after the next had begun.
const MAX_ANIMATED_SPEED = 4;

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const hosts = [part("side-a"), part("side-b")];
/** @type {Difference | null} */
const difference = JSON.parse(String(part("compare").dataset.difference));

/** Adds an episode's curve, and the cause if it was lost. @param {Side} side @param {Chart} chart */
async function explain(side, chart) {
  if (!["succeeded", "failed"].includes(side.status)) return chart.set(side, "none: not scored");
  const cause = side.part("cause") ?? h("p");
  try {
    const { spare, summary, evidence, verdict, round } = await serverSource(side.id).explanation();
    chart.set(side, spare.length ? spare : "cannot be judged", verdict === "fatal" ? round : null);
    Object.assign(cause, { className: "compare-cause literal", title: evidence });
    setText(cause, summary);
  } catch (error) {
    chart.set(side, "unknown");
    setText(cause, `Why it was lost is unknown. ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {Clock} clock @param {Side[]} sides @param {Chart} chart */
function addControls(clock, sides, chart) {
  const { play, speed } = addClockControls(clock);
  const step = (/** @type {number} */ by) => clock.go(clock.index + by);
  const controls = h(
    "div",
    { class: "transport" },
    button("Previous round", "←", "sign-step sign-back", () => step(-1)),
    play,
    button("Next round", "→", "sign-step", () => step(1)),
    speed,
    h("p", { class: "transport-place", id: "moment" }),
  );
  fill(part("transport"), controls, chart.element, chart.legend);
  addShortcut(["ArrowLeft", "ArrowRight"], "Previous or next round", (/** @type {string} */ key) =>
    step(key === "ArrowRight" ? 1 : -1),
  );
  addShortcut(["c"], "Next tab on both sides: Chat, Actions, Goal", () => {
    for (const side of sides) side.nextTab();
  });
  const [a, b] = sides.map(({ map }) => map);
  addMapKeys(() => ({
    zoomIn: () => [a.zoomIn(), b.zoomIn()],
    zoomOut: () => [a.zoomOut(), b.zoomOut()],
    follow: () => [a.follow(null), b.follow(null)],
    followNext: () => [a.followNext(), b.followNext()],
  }));
}

/** Keeps the clock and the URL's `round` in step. @param {Clock} clock @param {() => void} goToDifference */
function followAddress(clock, goToDifference) {
  const wanted = asked("round") ?? "0";
  if (wanted === "difference") goToDifference();
  else if (wanted === "end") clock.go(clock.last);
  else if (/^\d+$/.test(wanted) && Number(wanted) <= clock.last) clock.go(Number(wanted));
  else showAlert(`Neither episode has a round ${wanted.slice(0, 40)}.`);
  clock.addEventListener("move", () => {
    showAlert("");
    remember({ round: clock.index || null });
  });
}

/** @param {Side[]} sides */
function compare(sides) {
  const clock = new Clock(Math.max(...sides.map(({ rounds }) => rounds)), ROUND_MS);
  const chart = new Chart(clock, sides, difference?.round);
  addControls(clock, sides, chart);
  let shown = 0;
  function show() {
    const { index, last, speed, playing } = clock;
    const animated = index === shown + 1 && (!playing || speed <= MAX_ANIMATED_SPEED);
    for (const side of sides) side.show(index, animated);
    shown = index;
    chart.update();
    setText(part("moment"), index ? `After round ${index} of ${last}` : "Start");
    const swapped = `/compare?a=${sides[1].id}&b=${sides[0].id}&round=${index}`;
    part("swap").setAttribute("href", swapped);
  }
  function goToDifference() {
    if (!difference) return;
    clock.go(difference.round);
    for (const [i, side] of sides.entries()) side.point(difference.seat, difference.seqs[i]);
    remember({ round: "difference" });
  }
  clock.addEventListener("move", show);
  show();
  showDifference(part("difference"), sides, difference, goToDifference);
  if (difference) addShortcut(["d"], "Go to the first difference", goToDifference);
  followAddress(clock, goToDifference);
  showCce(sides);
  for (const side of sides) explain(side, chart);
}

async function load() {
  let logs;
  try {
    logs = await Promise.all(hosts.map(({ dataset }) => serverSource(dataset.episode).events(null)));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    for (const map of document.querySelectorAll(".map")) {
      const retry = h("button", { type: "button", onclick: () => location.reload() }, "Try again");
      fill(map, h("p", { class: "empty literal" }, `${message} `, retry));
    }
    return;
  }
  compare(hosts.map((host, i) => new Side(host, logs[i])));
}

load();
