// @ts-check
// Draws a limited channel: its links, and the messages on them.
import { copiesOf, currentCopies, isDecided, isOutOfBytes, linksOf } from "../episode/channel.js";
import { isPlaced } from "../episode/wording.js";
import { edge, line, polygon } from "./brush.js";
import { BAD, between, envelope, plate, verdict } from "./buildings.js";
import { CROWD } from "./town.js";
import { INK } from "./type.js";

/**
 * @import {Copy} from "../episode/channel.js"
 * @import {Context, Point, Spot} from "./buildings.js"
 * @import {Scene} from "./town.js"
 * @typedef {Copy & {along: number, torn: number}} Flight `along` its link, from 0 to 1.
 */

// Past these, lines and envelopes would bury the map. The newest messages are the ones kept.
const [MAX_LINKS, MAX_FLIGHTS] = [200, 260];
const MAX_TALLIED_LINKS = 10;
const [CROSSING_MS, TEARING_MS] = [900, 300];

/** Where on its link a copy rests, from 0 at the sender to 1. @param {Copy} copy @param {number} round */
function restOf({ message, fate, due }, round) {
  if (fate === "arrived") return 1;
  if (fate === "unknown") return 0.25;
  if (fate === "lost" || due == null) return 0.5;
  return 0.12 + (0.6 * (round - message.round + 0.5)) / Math.max(1, due - message.round);
}

/** Leaves out what has arrived, where a newer message has taken the same way. @param {Copy[]} copies */
function withoutSuperseded(copies) {
  const ways = Map.groupBy(copies, ({ message, to }) => `${message.sender} ${to}`);
  const newest = new Set([...ways.values()].map(([copy]) => copy));
  return copies.filter((copy) => copy.fate !== "arrived" || newest.has(copy));
}

/** Each seat's spot, even off the screen. @param {Scene} scene @returns {Map<string, Spot>} */
function seatSpots({ episode, camera, markers }) {
  const spots = new Map();
  for (const id of episode.looks.keys()) {
    const seat = episode.things.get(id);
    if (!seat || !isPlaced(seat)) continue;
    const [x, y] = camera.toScreen(seat.x + 0.5, seat.y + 0.5);
    spots.set(id, { x, y, radius: 12 });
  }
  for (const marker of markers.all)
    if (spots.has(marker.thing.id)) spots.set(marker.thing.id, marker);
  return spots;
}

/**
 * The curve that messages take from one seat to another. It keeps to the right, so that those
 * which cross can both be seen, and swings wide between seats that stand close.
 * @param {Spot} from @param {Spot} to @param {number} size An envelope's radius.
 */
function laneOf(from, to, size) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const bow = Math.max(size * 2.6, size * 8 - length);
  const middle = between(from, to, 0.5);
  const control = { x: middle.x - dy * bow, y: middle.y + dx * bow };
  /** @param {Spot} seat @param {number} gap */
  const rim = (seat, gap) =>
    between(seat, control, (seat.radius + gap) / Math.hypot(length / 2, bow));
  const [start, end] = [rim(from, 5), rim(to, 6 + size * 1.2)];
  /** @param {number} along */
  return (along) => {
    const pull = between(start, control, along);
    return { start, pull, ...between(pull, between(control, end, along), along) };
  };
}

/** @param {Context} ctx @param {Flight} flight @param {Scene} scene @param {Map<string, Spot>} spots */
function drawFlight(ctx, { message, to, fate, due, along, torn }, { episode }, spots) {
  const [sender, reader] = [spots.get(message.sender), spots.get(to)];
  if (!sender || !reader) return;
  const colour = episode.looks.get(message.sender)?.colour ?? INK;
  const radius = Math.max(4, sender.radius * (fate === "arrived" ? 0.46 : 0.58));
  const lane = laneOf(sender, reader, Math.max(4, sender.radius * 0.58));
  const { start, pull, x, y } = lane(along);
  if (fate !== "arrived" || along < 1) {
    ctx.beginPath();
    ctx.moveTo(start.x, start.y);
    ctx.quadraticCurveTo(pull.x, pull.y, x, y);
    edge(ctx, "#ffffffb0", radius * 0.26 + 2);
    edge(ctx, colour, radius * 0.26);
  }
  if (fate === "waiting" || fate === "unknown") {
    const ahead = lane(along + 0.05);
    const angle = Math.atan2(ahead.y - y, ahead.x - x);
    /** @param {number} turn @param {number} reach */
    const point = (turn, reach) => [
      x + Math.cos(angle + turn) * radius * reach,
      y + Math.sin(angle + turn) * radius * reach,
    ];
    polygon(ctx, colour, ...point(0, 2.05), ...point(0.36, 1.4), ...point(-0.36, 1.4));
    ctx.closePath();
    edge(ctx, "#fff", 1);
  }
  envelope(ctx, { x, y, radius }, colour, torn);
  const badge = { x: x + radius * 0.9, y: y + radius * 0.65, radius: radius * 0.5 };
  const rounds = (due ?? 0) - episode.round;
  if (torn) verdict(ctx, { x, y: y + radius * 0.3, radius: Math.max(3.5, radius * 0.62) * torn });
  else if (fate === "arrived" && along === 1) verdict(ctx, badge, true);
  else if (radius >= 7 && fate === "unknown") plate(ctx, badge, "?", 9);
  else if (radius >= 7 && fate === "waiting" && rounds > 1) plate(ctx, badge, `r${due}`, 9);
}

/** At the end, how many messages each link lost. @param {Context} ctx @param {Scene} scene */
function drawLosses(ctx, scene) {
  const { episode } = scene;
  const links = episode.start.channel?.loss ? linksOf(episode.start.channel) : [];
  // Posts stand in the middle of their links.
  const isFree = !scene.markers.all.some(({ thing }) => thing.kind === "post");
  if (episode.viewer || scene.small || !isFree || links.length > MAX_TALLIED_LINKS) return;
  const spots = seatSpots(scene);
  const copies = episode.messages.flatMap((message) => copiesOf(episode, message));
  for (const link of links) {
    const [from, to] = link.map((seat) => spots.get(seat));
    const sent = copies.filter(
      ({ to, message }) => link.includes(to) && link.includes(message.sender),
    );
    if (!from || !to || !sent.length || Math.hypot(to.x - from.x, to.y - from.y) < 90) continue;
    const lost = sent.filter(({ fate }) => fate === "lost").length;
    plate(ctx, between(from, to, 0.5), `${lost} of ${sent.length} lost`, 10);
  }
}

export class ChannelLayer {
  /** @type {Map<string, Flight>} */
  #flights = new Map();

  /** Moves the messages on, and says whether any has further to go. @param {Scene} scene */
  advance({ episode, elapsed }) {
    let copies = episode.start.channel && !isDecided(episode) ? currentCopies(episode) : [];
    if (episode.looks.size > CROWD) copies = withoutSuperseded(copies);
    const before = this.#flights;
    this.#flights = new Map();
    let moving = false;
    for (const copy of copies.slice(0, MAX_FLIGHTS).reverse()) {
      const { message, to, fate } = copy;
      const key = [message.number, message.round, message.sender, to].join();
      const [was, rest] = [before.get(key), restOf(copy, episode.round)];
      const along = Math.min(rest, (was?.along ?? 0) + elapsed / CROSSING_MS);
      const isTearing = fate === "lost" && along === rest;
      const torn = isTearing ? Math.min(1, (was?.torn ?? 0) + elapsed / TEARING_MS) : 0;
      this.#flights.set(key, { ...copy, along, torn });
      moving ||= along < rest || (isTearing && torn < 1);
    }
    return moving;
  }

  /** Who can hear whom. It goes under every piece. @param {Context} ctx @param {Scene} scene */
  drawLinks(ctx, scene) {
    const { episode, followed, dark } = scene;
    if (!episode.start.channel) return;
    const [spots, links] = [seatSpots(scene), linksOf(episode.start.channel)];
    const subject = followed ?? episode.viewer;
    for (const link of links) {
      const [from, to] = link.map((seat) => spots.get(seat));
      const isSubjects = subject != null && link.includes(subject);
      if (!from || !to || (links.length > MAX_LINKS && !isSubjects)) continue;
      const width = Math.max(1.2, from.radius * 0.12) * (isSubjects ? 1.4 : 1);
      ctx.globalAlpha = subject && !isSubjects ? 0.55 : 1;
      line(ctx, dark ? "#151a2670" : "#fffdf2b0", width * 2.8, from.x, from.y, to.x, to.y);
      ctx.setLineDash([0.1, width * 2.2]);
      line(ctx, dark ? "#f3ecd9" : "#4a4232", width, from.x, from.y, to.x, to.y);
      ctx.setLineDash([]);
    }
    ctx.globalAlpha = 1;
  }

  /** @param {Context} ctx @param {Scene} scene */
  drawMessages(ctx, scene) {
    const { episode, markers, small } = scene;
    if (!episode.start.channel) return;
    const spots = seatSpots(scene);
    for (const flight of this.#flights.values()) drawFlight(ctx, flight, scene, spots);
    if (isDecided(episode)) drawLosses(ctx, scene);
    for (const { thing, x, y, radius, sides } of markers.all) {
      if (small || !isOutOfBytes(episode.start.channel, thing)) continue;
      // Away from the seat's name, which by default is below it.
      const side = (sides?.[0]?.[1] ?? 1) > 0 ? -1 : 1;
      plate(ctx, { x, y: y + side * (radius + 11) }, "no bytes", radius < 14 ? 8 : 10, BAD, "#fff");
    }
  }
}
