// @ts-check
// The map of a stationary task. Nothing moves, so each thing is drawn to scale in its own place.
import { isCommitted, isPart, stateOfPost } from "../episode/town.js";
import { isPlaced } from "../episode/wording.js";
import { line, polygon } from "./brush.js";
import * as paint from "./buildings.js";
import { font, haloText } from "./type.js";

/**
 * @import {Episode, Look, Thing} from "../episode/channel.js"
 * @import {Context, Point, Spot} from "./buildings.js"
 * @import {Camera} from "./camera.js"
 * @typedef {Spot & {thing: Thing, foot: number[], sides?: number[][]}} Marker
 *
 * @typedef {object} Scene
 * @property {Episode} episode
 * @property {Camera} camera
 * @property {{all: Marker[]}} markers
 * @property {number} elapsed Milliseconds since the last frame, or Infinity to animate nothing.
 * @property {boolean} dark
 * @property {boolean} small
 * @property {string | null} followed
 */

// In tiles.
/** @type {Record<string, number>} */
const RADII = { workshop: 1, bench: 1.25, tent: 0.75, post: 0.9, pool: 0.5 };
const PIPE_LENGTH = 4;
const MAX_SCALE = 30;
// With more seats than this, they and their messages are drawn more plainly.
export const CROWD = 12;
const CHANGE_MS = 650;
const SHELF_PITCH = 46;

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {WeakMap<object, number>} */
const roominess = new WeakMap();

/**
 * The pixels to a tile at which things are drawn. Workshops that stand close are drawn smaller.
 * @param {Scene} scene
 */
function unitOf({ episode: { start, things }, camera }) {
  if (!roominess.has(start)) {
    const lengths = [...things.values()]
      .filter(({ kind }) => kind === "pool")
      .map(({ ends }) => ends.map((/** @type {string} */ end) => things.get(end)))
      .map(([a, b]) => Math.hypot(a.x - b.x, a.y - b.y));
    roominess.set(start, lengths.length ? Math.min(...lengths) / PIPE_LENGTH : 1);
  }
  return camera.scale * Math.min(1.4, roominess.get(start) ?? 1);
}

/**
 * A seat is not told where its things stand, so its view sets them out along the bottom.
 * @param {Scene} scene
 */
function shelfOf({ episode, camera, small }) {
  const things = small ? [] : [...episode.things.values()].filter((each) => !isPlaced(each));
  const room = camera.width - 100;
  const pitch = Math.min(SHELF_PITCH, Math.sqrt((room * camera.height) / 3 / things.length));
  const columns = Math.max(1, Math.floor(room / pitch));
  return { things, pitch, columns, height: Math.ceil(things.length / columns) * pitch * 1.15 || 0 };
}

/**
 * Aims the camera at the whole town.
 * @param {Scene} scene @param {{left: number, top: number}} covered By the key, in pixels.
 */
export function frameTown(scene, { left, top }) {
  const { episode, camera, small } = scene;
  const placed = [...episode.things.values()].filter(isPlaced);
  const [xs, ys] = [placed.map(({ x }) => x + 0.5), placed.map(({ y }) => y + 0.5)];
  const [west, east] = [Math.min(...xs) - 2.2, Math.max(...xs) + 2.2];
  const [north, south] = [Math.min(...ys) - 2, Math.max(...ys) + 2];
  const [bottom, margin] = [shelfOf(scene).height, small ? 0 : 14];
  const scale = Math.min(
    MAX_SCALE,
    (camera.width - left - 6 * margin) / (east - west),
    Math.max(camera.height / 3, camera.height - top - bottom - 2 * margin) / (south - north),
  );
  const [x, y] = [west + east - left / scale, north + south + (bottom - top) / scale];
  camera.centre(x / 2, y / 2, scale);
}

/**
 * Where each thing is on screen, with the seats last.
 * @param {Scene} scene
 * @returns {Marker[]}
 */
export function townMarkers(scene) {
  const { episode, camera, small } = scene;
  const placed = [...episode.things.values()].filter(isPlaced);
  const seats = placed.filter(({ kind }) => kind === "seat");
  const isCrowd = seats.length > CROWD;
  const seatRadius = clamp(camera.scale * (isCrowd ? 1 : 1.15), isCrowd || small ? 5 : 12, 24);
  /** A name goes on the outside of the ring, clear of the links. @param {Thing} seat */
  const outward = (seat) => {
    const [dx, dy] = ["x", "y"].map((axis) =>
      seats.reduce((sum, other) => sum + seat[axis] - other[axis], 0),
    );
    const upOrDown = [0, dy < 0 ? -1 : 1];
    return Math.abs(dx) > 2 * Math.abs(dy) ? [[Math.sign(dx), 0], upOrDown] : [upOrDown];
  };
  /** @param {Thing} thing @param {number} radius */
  const marker = (thing, radius, foot = camera.toScreen(thing.x + 0.5, thing.y + 0.5)) => ({
    thing,
    x: foot[0],
    y: foot[1],
    foot,
    radius,
  });
  const { things, pitch, columns, height } = shelfOf(scene);
  const shelved = things.map((thing, i) => {
    const across = (i % columns) - (Math.min(columns, things.length) - 1) / 2;
    const y = camera.height - height + (Math.floor(i / columns) * 1.15 + 0.35) * pitch;
    return marker(thing, pitch * 0.33, [camera.width / 2 + across * pitch, y]);
  });
  return [
    ...placed
      .filter(({ kind }) => kind !== "seat")
      .map((thing) => marker(thing, (RADII[thing.kind] ?? 1) * unitOf(scene))),
    ...shelved,
    ...seats.map((seat) => ({
      ...marker(seat, Math.round(seatRadius)),
      sides: episode.looks.get(seat.id)?.number ? [] : outward(seat),
    })),
  ];
}

/** @param {Spot} spot @param {number} dx @param {number} dy @param {number} least */
const corner = ({ x, y, radius }, dx, dy, least) => ({
  x: x + dx * radius,
  y: y + dy * radius,
  radius: Math.max(least, radius * 0.36),
});

/** One frame of the town, in layers. Each method paints one layer of one thing. */
class Painter {
  /** @param {Context} ctx @param {Scene} scene @param {Map<string, number>} changes */
  constructor(ctx, scene, changes) {
    this.ctx = ctx;
    this.episode = scene.episode;
    this.dark = scene.dark;
    this.scale = unitOf(scene);
    this.changes = changes;
    this.spots = new Map(scene.markers.all.map((marker) => [marker.thing.id, marker]));
    this.isLost = !scene.episode.viewer && scene.episode.end?.status === "failed";
    const things = [...scene.episode.things.values()];
    const canGoOn = !scene.episode.viewer && !things.some((thing) => thing.dead_end);
    this.nextBench = canGoOn && things.find(({ kind, made }) => kind === "bench" && !made);
    /** By workshop, the flow of the pipe below it, where its name would go. */
    this.piped = new Map(
      things
        .filter(({ kind }) => kind === "pool")
        .flatMap(({ ends, flow }) => {
          const [a, b] = ends.map(this.at, this);
          return a.x === b.x ? [[(a.y < b.y ? a : b).thing.id, flow]] : [];
        }),
    );
    /** The boxes that a text must not cover, each by its middle and half its size. */
    this.taken = scene.markers.all
      .filter(({ thing }) => thing.kind === "seat" || this.isFault(thing))
      .map(({ x, y, radius }) => ({ x, y, dx: radius * 1.2, dy: radius * 1.2 }));
    this.textSize = Math.round(clamp(this.scale * 0.62, 9, 14));
  }

  /** @param {string} id */
  at(id) {
    return /** @type {Marker} */ (this.spots.get(id));
  }

  /** @param {Thing} thing */
  lookOf({ owner }) {
    return /** @type {Look} */ (this.episode.looks.get(owner));
  }

  /** What joins the thing to others. @param {Marker} marker */
  ground(marker) {
    const { ctx, scale } = this;
    const { thing } = marker;
    const progress = this.changes.get(thing.id) ?? 1;
    if (thing.kind === "pool") {
      const [from, to] = thing.ends.map((/** @type {string} */ end) => this.at(end));
      paint.pipe(ctx, from, to, Math.max(2.5, scale * 0.46), thing.flow, progress);
    } else if (this.episode.viewer) {
      return;
    } else if (thing.kind === "bench" && thing.follows) {
      this.track(this.at(thing.follows), marker);
    } else if (thing.kind === "tent" && this.spots.has(thing.choice)) {
      const from = this.episode.looks.size > 1 ? this.at(thing.owner) : marker;
      const to = paint.between(from, this.at(thing.choice), progress);
      line(ctx, "#ffffffe0", scale * 0.3 + 2.5, from.x, from.y, to.x, to.y);
      line(ctx, this.lookOf(thing).colour, scale * 0.3, from.x, from.y, to.x, to.y);
    }
  }

  /** The way from one bench to the next, solid once the piece has passed.
   * @param {Marker} from @param {Marker} to
   */
  track(from, to) {
    const { ctx, scale } = this;
    const colour = to.thing.made ? "#8a5a14" : "#5c5648";
    if (!to.thing.made) ctx.setLineDash([2, scale * 0.35]);
    line(ctx, colour, scale * (to.thing.made ? 0.34 : 0.14), from.x, from.y, to.x, to.y);
    ctx.setLineDash([]);
    const { x, y } = paint.between(from, to, 0.5);
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const points = [0, 2.2, -2.2].flatMap((turn) => [
      x + Math.cos(angle + turn) * scale * 0.5,
      y + Math.sin(angle + turn) * scale * 0.5,
    ]);
    polygon(ctx, colour, ...points);
  }

  /** Whether the thing is a reason for a loss. @param {Thing} thing */
  isFault(thing) {
    if (thing.kind === "post") {
      const state = stateOfPost(thing);
      return state === "doubled" || state === "wasted" || (state === "empty" && this.isLost);
    }
    if (thing.kind === "bench") return thing.dead_end || (this.isLost && thing === this.nextBench);
    return this.isLost && Boolean(thing.owner) && !isCommitted(thing);
  }

  /** @param {Marker} marker */
  body(marker) {
    const { ctx } = this;
    const { thing } = marker;
    const swell = 1 + 0.3 * Math.sin(Math.PI * (this.changes.get(thing.id) ?? 0));
    const spot = { ...marker, radius: marker.radius * swell };
    if (this.isFault(thing)) paint.alarm(ctx, { ...spot, radius: spot.radius * 1.5 + 2 });
    if (thing.kind === "workshop") paint.workshop(ctx, spot, this.lookOf(thing), !!thing.choice);
    if (thing.kind === "tent") paint.tent(ctx, spot, this.lookOf(thing), !!thing.choice);
    if (thing.kind === "bench") paint.bench(ctx, spot, this.lookOf(thing), thing.made);
    if (thing.kind === "post") {
      const tents = thing.taken_by.map((/** @type {string} */ id) => this.at(id).thing);
      paint.post(ctx, spot, thing.open, tents.map(this.lookOf, this));
    }
  }

  /** Names, and the digits that agree. @param {Marker} marker */
  caption({ thing, x, y, radius }) {
    const { ctx, scale, textSize } = this;
    if (thing.kind === "pool") {
      if (thing.flow === "burst" || scale < 17) return;
      const [end, other] = thing.ends.toSorted(
        (/** @type {string} */ a, /** @type {string} */ b) =>
          Number(b in thing.digits) - Number(a in thing.digits),
      );
      const at = paint.between(this.at(end), this.at(other), thing.flow === "runs" ? 0.5 : 0.42);
      const colours = thing.flow === "runs" ? ["#17466e", "#fff"] : [];
      if (end in thing.digits) paint.plate(ctx, at, thing.digits[end], textSize - 1, ...colours);
      return;
    }
    const isMinor = thing.kind === "tent" || (thing.kind === "post" && !thing.open);
    if (thing.kind === "post" && this.isFault(thing)) return;
    if (isPlaced(thing) ? scale < (isMinor ? 40 : thing.kind === "post" ? 15 : 11) : radius < 9)
      return;
    const size = Math.round(clamp(radius * 0.55, 9, 12));
    ctx.font = font(size, 650);
    const [ink, halo] = this.dark ? ["#f3ecd9", "#151a26d0"] : ["#3d3524", "#fbf7e6e0"];
    const isAside = this.piped.has(thing.id) || thing.kind === "post";
    const gap =
      this.piped.get(thing.id) === "burst" ? Math.max(radius, textSize * 1.5) : radius / 2;
    const shift = isAside ? gap + ctx.measureText(thing.id).width / 2 : 0;
    haloText(ctx, thing.id, x + shift, y + radius + size * 0.55, ink, halo);
  }

  /**
   * Claims a place for a text next to the marker, clear of seats, faults and other texts.
   * @param {Marker} marker @param {string} text
   */
  roomBeside({ x, y, radius }, text) {
    this.ctx.font = font(this.textSize, 700);
    const [dx, dy] = [this.ctx.measureText(text).width / 2 + 4, this.textSize / 2 + 2];
    const [across, down] = [radius * 1.5 + dx, radius * 1.5 + dy];
    const box = [
      { x, y: y + down, dx, dy },
      { x, y: y - down, dx, dy },
      { x: x + across, y, dx, dy },
      { x: x - across, y, dx, dy },
    ].find((a) =>
      this.taken.every((b) => Math.abs(a.x - b.x) >= dx + b.dx || Math.abs(a.y - b.y) >= dy + b.dy),
    );
    if (box) this.taken.push(box);
    return box;
  }

  /** What went wrong or changed, on top of all else. @param {Marker} marker */
  warning(marker) {
    const { ctx, scale, textSize } = this;
    const { thing, x, y, radius } = marker;
    /** @param {Point} at @param {string} text */
    const say = (at, text) => paint.plate(ctx, at, text, textSize, paint.BAD, "#fff");
    if (thing.flow === "burst") {
      // The digits read in the order in which their workshops stand.
      const ends = /** @type {Marker[]} */ (thing.ends.map(this.at, this)).sort(
        (a, b) => a.x - b.x || a.y - b.y,
      );
      const at = paint.between(ends[0], ends[1], 0.5);
      const swell = 1 + Math.sin(Math.PI * (this.changes.get(thing.id) ?? 0));
      paint.splash(ctx, { ...at, radius: Math.max(7, scale * 1.05) * swell });
      if (scale >= 6) say(at, ends.map((end) => thing.digits[end.thing.id]).join("≠"));
    } else if (thing.kind === "post" && this.isFault(thing)) {
      const state = stateOfPost(thing);
      const text = state === "wasted" ? "closed" : state;
      const at = scale >= 6 && this.roomBeside(marker, text);
      if (at) say(at, text);
    } else if (thing.kind === "bench") {
      if (thing.changed) paint.lightning(ctx, corner(marker, 1.05, -1.15, 5));
      if (thing.dead_end) paint.verdict(ctx, corner(marker, -1.05, -1.15, 6));
      const above = { x, y: y - radius * 1.5 - 11 };
      if (this.isFault(thing)) say(above, thing.dead_end ? "dead end" : "stuck here");
      else if (thing === this.nextBench) paint.plate(ctx, above, "next", textSize, paint.GOLD);
    }
  }

  /** The item that goes down a chain of benches, beside the seat that holds it.
   * @param {Marker} seat
   */
  piece(seat) {
    const item = Object.keys(seat.thing.bag ?? {}).find((each) => isPart(this.episode, each));
    const at = { x: seat.x + seat.radius + 20, y: seat.y - seat.radius * 0.7 };
    if (item) paint.plate(this.ctx, at, `◆ ${item}`, this.textSize, paint.GOLD);
  }
}

export class Town {
  /** @type {Map<string, Thing>} */
  #drawn = new Map();
  /** By id, how far the animation of a thing's latest change has come. @type {Map<string, number>} */
  #changes = new Map();

  /** Notes what has changed, and says whether any change is still being shown. @param {Scene} scene */
  advance({ episode, elapsed }) {
    for (const [id, thing] of episode.things) {
      const was = this.#drawn.get(id);
      if (was && was !== thing && thing.kind !== "seat") this.#changes.set(id, 0);
    }
    this.#drawn = new Map(episode.things);
    for (const [id, progress] of this.#changes) {
      const next = progress + elapsed / CHANGE_MS;
      if (next < 1) this.#changes.set(id, next);
      else this.#changes.delete(id);
    }
    return this.#changes.size > 0;
  }

  /**
   * @param {Context} ctx @param {Scene} scene
   * @param {() => void} drawSeats Called between the buildings and the warnings.
   */
  draw(ctx, scene, drawSeats) {
    const painter = new Painter(ctx, scene, this.#changes);
    const { all } = scene.markers;
    const things = all.filter(({ thing }) => thing.kind !== "seat");
    for (const marker of things) painter.ground(marker);
    for (const marker of things) painter.body(marker);
    for (const marker of things) painter.caption(marker);
    drawSeats();
    for (const marker of things) painter.warning(marker);
    for (const marker of all) if (marker.thing.kind === "seat") painter.piece(marker);
  }
}
