// @ts-check
// The scrubber of two episodes, by round. Behind it stand both curves of rounds to spare.
import { fill, h, setText } from "../dom.js";
import { letter } from "./letter.js";

/**
 * @import {Clock} from "../replay/clock.js"
 * @import {Side} from "./side.js"
 * @import {SpareRounds as Takeover} from "../loss/types.js"
 */

// In percent of the height: the highest figure, zero, and each side's row of lost takeovers.
const [TOP, ZERO, LOST_ROWS] = [6, 62, [77, 94]];
const MAX_TICKS = 12;
const ABOUT =
  "The rounds that the scripted reference team has left when it takes over at this point and " +
  "wins. Only the marked rounds were tried. A cross: it loses from there, which is no proof. " +
  "A bar: it is proved that nobody can win.";

/** @param {string} tag @param {Record<string, string>} attributes */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** In rounds played. The end of round 3 is 3, and so is the start of round 4.
 * @param {Side} side @param {Takeover} takeover
 */
function positionOf({ actions }, { round, action }) {
  const ofRound = actions.filter((each) => each.round === round);
  const before = ofRound.filter(({ number }) => number < action).length;
  return round - 1 + before / Math.max(1, ofRound.length);
}

/** @param {Takeover} takeover */
const inWords = ({ round, spare }) =>
  spare == null ? `loses from round ${round}` : `${spare} from round ${round}`;

export class Chart {
  #clock;
  #sides;
  #readings;
  #slider;
  #plot = h("div", { class: "chart-plot", "aria-hidden": "true" });
  #thumb = h("div", { class: "chart-thumb" });
  /** A side's takeovers, or why it has none. @type {Map<Side, (Takeover & {x: number})[] | string>} */
  #curves = new Map();
  /** The round in which an action left a side no way to win. @type {Map<Side, number>} */
  #fatal = new Map();

  /** @param {Clock} clock @param {Side[]} sides @param {number | undefined} differs The round. */
  constructor(clock, sides, differs) {
    this.#clock = clock;
    this.#sides = sides;
    this.#readings = sides.map(() => h("span"));
    this.legend = h(
      "div",
      { class: "chart-legend", title: ABOUT },
      h("h2", { class: "eyebrow" }, "Rounds to spare"),
      sides.map(({ name }, i) => h("p", { "data-side": name }, letter(name), this.#readings[i])),
      h("p", { class: "hint" }, "if the reference team takes over"),
    );
    const slider = h("input", {
      type: "range",
      min: 0,
      max: clock.last,
      "aria-label": "Round",
      "data-page-keys": true,
      oninput: () => clock.go(slider.valueAsNumber),
    });
    this.#slider = slider;
    const mark = differs && this.#placed("chart-differs", differs, null);
    this.element = h("div", { class: "chart" }, this.#plot, mark, this.#thumb, slider);
    this.#draw();
  }

  /**
   * @param {Side} side
   * @param {Takeover[] | string} curve The takeovers, or why there are none.
   * @param {number | null} [fatal] The round of an action after which nobody could win.
   */
  set(side, curve, fatal) {
    if (fatal) this.#fatal.set(side, fatal);
    const place = (/** @type {Takeover} */ each) => ({ ...each, x: positionOf(side, each) });
    const placed = typeof curve === "string" ? curve : curve.map(place).sort((a, b) => a.x - b.x);
    this.#curves.set(side, placed);
    this.#draw();
  }

  update() {
    const { index, last } = this.#clock;
    this.#slider.value = index;
    this.#slider.ariaValueText = index ? `End of round ${index} of ${last}` : "Start";
    this.#thumb.style.left = `${this.#x(index)}%`;
    this.#sides.forEach((side, i) => {
      setText(this.#readings[i], this.#reading(side));
    });
  }

  /** The last takeover up to the position on show. @param {Side} side */
  #reading(side) {
    const [curve, { index }] = [this.#curves.get(side) ?? "working it out…", this.#clock];
    if (index >= (this.#fatal.get(side) ?? Infinity)) return "nobody can win any more";
    if (typeof curve === "string") return curve;
    if (side.status === "succeeded" && index >= side.rounds) return `won in round ${side.rounds}`;
    const tried = curve.findLast(({ x }) => x <= index);
    return tried ? inWords(tried) : "not tried this early";
  }

  /** @param {number} rounds */
  #x(rounds) {
    return (100 * rounds) / Math.max(1, this.#clock.last);
  }

  /** @param {string} kind @param {number} rounds @param {number | null} top @param {unknown[]} content */
  #placed(kind, rounds, top, ...content) {
    const element = h("span", { class: kind }, content);
    element.style.left = `${this.#x(rounds)}%`;
    if (top != null) element.style.top = `${top}%`;
    return element;
  }

  /** A bar from a side's fatal round to its end. @param {Side} side @param {number} row */
  #unwinnable(side, row) {
    const fatal = this.#fatal.get(side);
    if (!fatal) return null;
    const bar = this.#placed("chart-fatal", fatal, LOST_ROWS[row]);
    bar.style.width = `${this.#x(side.rounds - fatal)}%`;
    return bar;
  }

  #draw() {
    const curves = this.#sides.map((side) => {
      const curve = this.#curves.get(side);
      return Array.isArray(curve) ? curve : [];
    });
    const most = Math.max(1, ...curves.flat().map(({ spare }) => spare ?? 0));
    const y = (/** @type {number} */ spare) => ZERO - ((ZERO - TOP) * spare) / most;
    const drawn = curves.map((curve, i) => {
      const side = this.#sides[i];
      // A lost takeover has no figure, so the line breaks there.
      const steps = curve.map(({ x, spare }, n) =>
        spare == null ? "" : `${curve[n - 1]?.spare == null ? "M" : "L"}${this.#x(x)} ${y(spare)}`,
      );
      const line = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
      line.append(svg("path", { d: steps.join("") }));
      const points = curve.map(({ x, spare }) =>
        spare == null
          ? this.#placed("chart-lost", x, LOST_ROWS[i], "✕")
          : this.#placed("chart-point", x, y(spare)),
      );
      const outcome = `${side.name} ${side.outcome.toLowerCase()}`;
      const end = this.#placed("chart-end", side.rounds, LOST_ROWS[i], outcome);
      return h("div", { "data-side": side.name }, line, points, this.#unwinnable(side, i), end);
    });
    const { last } = this.#clock;
    const step = [1, 2, 5, 10, 20, 50, 100, 200].find((size) => last / size <= MAX_TICKS) ?? 1000;
    const ticks = Array.from({ length: Math.floor(last / step) + 1 }, (_, n) => n * step);
    const axis = curves.flat().length + this.#fatal.size > 0 && [
      curves.flat().length > 0 && this.#placed("chart-axis", 0, TOP, most),
      this.#placed("chart-axis", 0, ZERO, 0),
      this.#placed("chart-axis", 0, (LOST_ROWS[0] + LOST_ROWS[1]) / 2, "loses"),
    ];
    fill(
      this.#plot,
      this.#placed("chart-zero", 0, ZERO),
      axis,
      ticks.map((round) => this.#placed("chart-tick", round, null, round)),
      drawn,
    );
    this.update();
  }
}
