// @ts-check
// The key to the map of a channel or a town. It counts each sign, so it also says why a team lost.
import { fill, h } from "../dom.js";
import { copiesOf, isDecided, isOutOfBytes } from "../episode/channel.js";
import { isCommitted, stateOfPost } from "../episode/town.js";
import { count } from "../format.js";
import * as paint from "./buildings.js";

/**
 * @import {Episode} from "../episode/channel.js"
 * @import {Context} from "./buildings.js"
 * @typedef {{sign: keyof typeof SIGNS, total: number | null, text: string, isFault?: boolean}} Entry
 */

const [WIDTH, HEIGHT] = [24, 22];
const SPOT = { x: WIDTH / 2, y: HEIGHT / 2 + 1, radius: 8 };
const ENDS = [3, WIDTH - 3].map((x) => ({ x, y: SPOT.y }));
const NOBODY = { role: "", number: 0, colour: "#7a8496", ink: "#7a8496" };
const FLAGPOLE = { ...SPOT, y: SPOT.y + 2 };

/** @satisfies {Record<string, (ctx: Context) => void>} */
const SIGNS = {
  runs: (ctx) => paint.pipe(ctx, ENDS[0], ENDS[1], 5, "runs"),
  dry: (ctx) => paint.pipe(ctx, ENDS[0], ENDS[1], 6, "dry"),
  burst: (ctx) => paint.splash(ctx, SPOT),
  workshop: (ctx) => paint.workshop(ctx, { ...SPOT, radius: 7.5 }, NOBODY, false),
  tent: (ctx) => paint.tent(ctx, SPOT, NOBODY, false),
  filled: (ctx) => paint.post(ctx, FLAGPOLE, true, [NOBODY]),
  empty: (ctx) => paint.post(ctx, FLAGPOLE, true, []),
  doubled: (ctx) => paint.post(ctx, FLAGPOLE, true, [NOBODY, NOBODY]),
  wasted: (ctx) => paint.post(ctx, FLAGPOLE, false, [NOBODY]),
  bench: (ctx) => paint.bench(ctx, SPOT, NOBODY, ""),
  changed: (ctx) => paint.lightning(ctx, SPOT),
  deadEnd: (ctx) => paint.verdict(ctx, { ...SPOT, radius: 7 }),
  message: (ctx) => paint.envelope(ctx, SPOT, NOBODY.colour),
  arrived: (ctx) => {
    paint.envelope(ctx, SPOT, NOBODY.colour);
    paint.verdict(ctx, { x: WIDTH - 6, y: HEIGHT - 6, radius: 4.5 }, true);
  },
  lost: (ctx) => paint.envelope(ctx, SPOT, paint.BAD, 1),
  allowance: (ctx) => paint.allowanceRing(ctx, { ...SPOT, radius: 7 }, 0.7),
  spent: (ctx) => paint.allowanceRing(ctx, { ...SPOT, radius: 7 }, 0),
};

/** @type {Map<string, HTMLCanvasElement>} */
const painted = new Map();

/** @param {keyof typeof SIGNS} sign */
function signElement(sign) {
  const canvas = () =>
    Object.assign(document.createElement("canvas"), { width: WIDTH * 3, height: HEIGHT * 3 });
  /** @param {HTMLCanvasElement} element */
  const contextOf = (element) => /** @type {Context} */ (element.getContext("2d"));
  const original = painted.get(sign) ?? canvas();
  if (!painted.has(sign)) {
    const ctx = Object.assign(contextOf(original), { lineCap: "round", lineJoin: "round" });
    ctx.scale(3, 3);
    SIGNS[sign](ctx);
    painted.set(sign, original);
  }
  const copy = canvas();
  contextOf(copy).drawImage(original, 0, 0);
  return copy;
}

/** @param {Episode} episode @returns {Entry[]} */
function townEntries(episode) {
  // A seat is not told what its last call did, so its view cannot say what was left undone.
  if (episode.viewer && isDecided(episode)) return [];
  const things = [...episode.things.values()];
  const isOver = isDecided(episode);
  /**
   * @param {string} kind @param {keyof typeof SIGNS} sign @param {string} text
   * @param {(thing: any) => boolean} fits @param {boolean} [isFault]
   */
  const entry = (kind, sign, text, fits, isFault) => {
    const ofKind = things.filter((thing) => thing.kind === kind);
    return ofKind.length ? [{ sign, text, isFault, total: ofKind.filter(fits).length }] : [];
  };
  /** @param {"runs" | "dry" | "burst"} flow @param {string} text @param {boolean} [isFault] */
  const pools = (flow, text, isFault) =>
    entry("pool", flow, text, (pool) => pool.flow === flow, isFault);
  /** @param {"filled" | "empty" | "doubled" | "wasted"} state @param {boolean} [isFault] */
  const posts = (state, isFault, text = `${state}`) =>
    entry("post", state, text, (post) => stateOfPost(post) === state, isFault);
  const uncommitted = isOver ? "never committed" : "not committed";
  /** @param {any} thing */
  const isOpen = (thing) => !isCommitted(thing);
  return [
    ...pools("runs", "running"),
    ...pools("dry", "dry"),
    ...pools("burst", "burst", true),
    ...entry("workshop", "workshop", uncommitted, isOpen, isOver),
    ...posts("filled"),
    ...posts("empty", isOver),
    ...posts("doubled", true),
    ...posts("wasted", true, "closed, yet taken"),
    ...entry("tent", "tent", uncommitted, isOpen, isOver),
    ...entry("bench", "bench", isOver ? "never used" : "to use", isOpen, isOver),
    ...entry("bench", "changed", "changed", (bench) => bench.changed),
    ...entry("bench", "deadEnd", "dead end", (bench) => bench.dead_end, true),
  ];
}

/** @param {Episode} episode @returns {Entry[]} */
function channelEntries(episode) {
  const { channel } = episode.start;
  if (!channel) return [];
  const copies = episode.messages.flatMap((message) => copiesOf(episode, message));
  /** @param {string} fate */
  const total = (fate) => copies.filter((copy) => copy.fate === fate).length;
  const spent = [...episode.things.values()].filter((seat) => isOutOfBytes(channel, seat)).length;
  const hasWon = episode.end?.status === "succeeded";
  const canWait = channel.delay > 0 && !episode.viewer && !isDecided(episode);
  /** @type {(Entry | false)[]} */
  const entries = [
    canWait && { sign: "message", total: total("waiting"), text: "on the way" },
    { sign: "arrived", total: total("arrived"), text: "delivered" },
    { sign: "lost", total: total("lost"), text: "lost" },
    !!channel.allowance && !spent && { sign: "allowance", total: null, text: "bytes left" },
    { sign: "spent", total: spent, text: "out of bytes", isFault: !hasWon },
  ];
  return entries.filter((entry) => entry !== false);
}

/** @param {Episode} episode */
function outcomeOf({ end, round, start, things, viewer }) {
  if (end?.status === "succeeded") return "Won";
  const all = viewer ? [] : [...things.values()];
  const posts = all.filter(({ kind }) => kind === "post").map(stateOfPost);
  // These cannot be undone, so more rounds would not have helped.
  if (all.some(({ flow }) => flow === "burst") || posts.includes("doubled"))
    return "Lost: commits clashed";
  if (posts.includes("wasted")) return "Lost: a wrong commit";
  if (all.some((thing) => thing.dead_end)) return "Lost: a dead end";
  const isUnfinished = all.some((thing) => thing.owner && !isCommitted(thing));
  return isUnfinished && round >= start.rounds ? "Lost: out of rounds" : "Lost";
}

export class Key {
  element = h("ul", { class: "map-key", "aria-label": "Key to the map", hidden: true });
  #shown = "";

  /** On a low map, the key stands at the side. @param {{width: number, height: number}} map */
  place({ width, height }) {
    this.element.toggleAttribute("data-aside", width > Math.max(600, 2.4 * height));
  }

  /** The pixels that it covers at the map's edges. */
  get covers() {
    const { offsetWidth, offsetHeight, dataset } = this.element;
    return "aside" in dataset ? { left: offsetWidth, top: 0 } : { left: 0, top: offsetHeight };
  }

  /** @param {Episode} episode */
  update(episode) {
    const all = [...townEntries(episode), ...channelEntries(episode)];
    // Those on the way often fall to 0, and the key would jump about if they were left out.
    const entries = all.filter(({ sign, total }) => total !== 0 || sign === "message");
    const outcome = isDecided(episode) && outcomeOf(episode);
    const state = JSON.stringify([outcome, entries]);
    if (state === this.#shown) return;
    this.#shown = state;
    this.element.hidden = !entries.length;
    fill(
      this.element,
      outcome && h("li", { class: "map-key-outcome", "data-fault": outcome !== "Won" }, outcome),
      entries.map(({ sign, total, text, isFault }) =>
        h(
          "li",
          { "data-fault": isFault },
          signElement(sign),
          total != null && h("strong", {}, count(total)),
          ` ${text}`,
        ),
      ),
    );
  }
}
