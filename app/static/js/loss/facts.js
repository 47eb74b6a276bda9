// @ts-check
// Each private fact's path on the seats' lanes. A lane is solid from when its seat knows the fact.
import { h } from "../dom.js";
import { plural } from "../format.js";
import { tokenElement } from "../looks.js";
import { actionLink } from "../replay/links.js";

/** @import { FactPath, FactStep, Story } from "./types.js" */

// With more lanes than this, the seats that only listened share one.
const MOST_LANES = 6;
const KEY = { learnt: "learnt", told: "told", heard: "heard", lost: "lost", used: "used" };

/** The round from which one of these seats knew it. @param {FactPath} path @param {string[]} seats */
function knownFrom({ steps }, seats) {
  const knows = (/** @type {FactStep} */ step) =>
    [step.seat, ...step.reached].some((seat) => seats.includes(seat));
  return Math.min(...steps.filter(knows).map(({ round }) => round));
}

/** The seats that needed it and never got it. @param {FactPath} path */
const leftOut = (path) => path.needed_by.filter((seat) => knownFrom(path, [seat]) === Infinity);

/** The seats of each lane, in the team's order. @param {FactPath} path @param {Story} story */
function lanesOf(path, { looks }) {
  const acting = new Set(path.steps.map(({ seat }) => seat));
  const addressed = new Set(path.steps.flatMap(({ reached, lost }) => [...reached, ...lost]));
  const all = [...looks.keys()].filter(
    (seat) => acting.has(seat) || addressed.has(seat) || path.needed_by.includes(seat),
  );
  if (all.length <= MOST_LANES) return all.map((seat) => [seat]);
  // Seats share a lane only if it tells the same of each.
  const alike = Map.groupBy(all, (seat) =>
    acting.has(seat) ? `seat ${seat}` : `${path.needed_by.includes(seat)} ${knownFrom(path, [seat])}`,
  );
  return [...alike.values()];
}

/** What a lane ends in, and whether that is a fault. @param {FactPath} path @param {string[]} seats */
function endOf(path, seats) {
  const did = (/** @type {string} */ kind) =>
    path.steps.some((step) => step.kind === kind && seats.includes(step.seat));
  const knew = knownFrom(path, seats) < Infinity;
  if (did("used")) return { text: "used it", isFault: false };
  if (path.needed_by.includes(seats[0]) && !knew) return { text: "needed it", isFault: true };
  if (did("learnt") && !did("told") && (leftOut(path).length || !path.needed_by.includes(seats[0])))
    return { text: "told nobody", isFault: leftOut(path).length > 0 };
  if (path.needed_by.includes(seats[0]) && !path.is_use_known) return { text: "heard", isFault: false };
  if (path.needed_by.includes(seats[0])) return { text: "did not use it", isFault: true };
  return { text: "", isFault: false };
}

/** @param {FactStep} step */
function stepText({ kind, seat, round, reached, lost }) {
  if (kind !== "told") return `Round ${round}: ${seat} ${kind} it`;
  const missed = lost.length ? `. It was lost on the way to ${lost.join(", ")}` : "";
  return `Round ${round}: ${seat} told it, and reached ${reached.join(", ") || "nobody"}${missed}`;
}

/** @param {FactPath} path @param {Story} story */
function drawPath(path, story) {
  const [lanes, last] = [lanesOf(path, story), story.cursor.moments.at(-1)?.round || 1];
  const laneOf = (/** @type {string} */ seat) => lanes.findIndex((seats) => seats.includes(seat));
  /** @param {HTMLElement} element @param {number} round @param {number} lane */
  const place = (element, round, lane, span = 0) => {
    const at = { "--at": Math.min(1, round / last), "--lane": lane, "--span": span };
    for (const [name, value] of Object.entries(at)) element.style.setProperty(name, String(value));
    return element;
  };
  const rows = lanes.map((seats, lane) => {
    const look = seats.length === 1 && story.looks.get(seats[0]);
    const [from, { text, isFault }] = [knownFrom(path, seats), endOf(path, seats)];
    const track = h(
      "span",
      { class: "fact-track" },
      from < Infinity && place(h("span", { class: "fact-known" }), from, lane),
    );
    if (look) track.style.setProperty("--seat", look.colour);
    return h(
      "li",
      { "data-seat": seats.join(" "), "data-fault": isFault },
      h(
        "span",
        { class: "loss-seat", title: seats.join(", ") },
        look && tokenElement(look),
        h("span", {}, look ? seats[0] : plural(seats.length, "seat")),
      ),
      track,
      h("span", { class: "fact-end" }, text),
    );
  });
  const marks = path.steps.flatMap((step) => {
    const [own, title] = [laneOf(step.seat), stepText(step)];
    const ends = Object.entries({ heard: step.reached, lost: step.lost }).flatMap(([kind, seats]) =>
      [...new Set(seats.map(laneOf))].map((lane) => ({ kind, lane })),
    );
    const touched = [own, ...ends.map(({ lane }) => lane)];
    const [top, bottom] = [Math.min(...touched), Math.max(...touched)];
    const attributes = { "data-step": step.kind, title, "aria-label": title };
    const mark =
      step.action === null
        ? h("span", { ...attributes, role: "img" })
        : actionLink(story.cursor, step.action, attributes);
    return [
      bottom > top && place(h("span", { class: "fact-message" }), step.round, top, bottom - top),
      ends.map(({ kind, lane }) => place(h("span", { "data-step": kind, title }), step.round, lane)),
      place(mark, step.round, own),
    ];
  });
  return h(
    "div",
    { class: "fact-path" },
    h("ul", {}, rows),
    h("div", { class: "fact-marks" }, marks),
    h("p", { class: "fact-axis" }, h("span", {}, "start"), h("span", {}, `round ${last}`)),
  );
}

/** Those that never reached a seat that needed them come first. @param {FactPath[]} facts @param {Story} story */
export function factList(facts, story) {
  if (!facts.length) return null;
  const rank = (/** @type {FactPath} */ path) =>
    leftOut(path).length ? 0 : path.needed_by.length && path.is_use_known ? 1 : 2;
  const items = facts
    .toSorted((a, b) => rank(a) - rank(b))
    .map((path, index) => {
      const flag = ["never arrived", "not used"][rank(path)];
      const tag = flag && h("span", { class: "tag bad" }, flag);
      const item = h("details", { open: index === 0 }, h("summary", {}, path.fact, " ", tag));
      // A ladder's task can have hundreds.
      const draw = () => item.append(drawPath(path, story), h("p", { class: "hint" }, path.summary));
      if (index === 0) draw();
      else item.addEventListener("toggle", draw, { once: true });
      return item;
    });
  const key = Object.entries(KEY).map(([kind, name]) =>
    h("li", {}, h("span", { "data-step": kind }), name),
  );
  return [h("ul", { class: "loss-key" }, key), items];
}
