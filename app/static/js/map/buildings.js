// @ts-check
// Paints the things of a stationary task, in pixels. Each state has its own shape and colour.
import { iconName } from "../icons.js";
import { block, edge, line, oval, polygon } from "./brush.js";
import { drawIcon } from "./sprites.js";
import { font, INK } from "./type.js";

/**
 * @import {Look} from "../episode/channel.js"
 * @typedef {CanvasRenderingContext2D} Context
 * @typedef {{x: number, y: number}} Point
 * @typedef {{x: number, y: number, radius: number}} Spot
 */

export const GOOD = "#1f7a45";
export const BAD = "#c62f22";
export const PAPER = "#fffaec";
const SHADOW = "#10182038";
const WATER = "#2b9be8";
const WOOD = "#6b482a";
export const GOLD = "#f7c23c";

/** @param {Point} from @param {Point} to @param {number} share */
export const between = (from, to, share) => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

/**
 * Fills a shape and outlines it.
 * @param {Context} ctx @param {string} colour @param {string} outline @param {number[]} points
 */
function shape(ctx, colour, outline, ...points) {
  polygon(ctx, colour, ...points);
  ctx.closePath();
  edge(ctx, outline, 1);
}

/**
 * Runs `paint` with the middle of `spot` at (0, 0), and its radius as 10.
 * @param {Context} ctx @param {Spot} spot @param {() => void} paint
 */
function within(ctx, { x, y, radius }, paint) {
  ctx.save();
  ctx.translate(x, y);
  ctx.scale(radius / 10, radius / 10);
  paint();
  ctx.restore();
}

/**
 * A short text on a rounded plate.
 * @param {Context} ctx @param {Point} at @param {string} text @param {number} size
 */
export function plate(ctx, { x, y }, text, size, paper = PAPER, ink = INK) {
  ctx.font = font(size, 700);
  const height = size + 4;
  const width = Math.max(height, ctx.measureText(text).width + size * 0.7);
  block(ctx, paper, x - width / 2, y - height / 2, width, height, height / 2);
  edge(ctx, ink === INK ? `${INK}55` : ink, 1);
  ctx.fillStyle = ink;
  ctx.fillText(text, x, y + 0.5);
}

/** A round badge with a tick, or a cross. @param {Context} ctx @param {Spot} spot */
export function verdict(ctx, spot, isGood = false) {
  within(ctx, spot, () => {
    oval(ctx, "#fff", 0, 0, 12);
    oval(ctx, isGood ? GOOD : BAD, 0, 0, 10);
    if (isGood) line(ctx, "#fff", 3, -4.5, 0.5, -1.2, 3.8, 4.5, -3.5);
    else for (const y of [-4, 4]) line(ctx, "#fff", 3, -4, -y, 4, y);
  });
}

/** The ring that draws the eye to a fault. @param {Context} ctx @param {Spot} spot */
export function alarm(ctx, { x, y, radius }) {
  oval(ctx, "#ffe3dcb0", x, y, radius);
  ctx.setLineDash([4, 4]);
  edge(ctx, BAD, 2);
  ctx.setLineDash([]);
}

/** The owner's number or icon, for those who cannot tell its colour.
 * @param {Context} ctx @param {Spot} spot @param {Look} look @param {string} ink
 */
export function ownerMark(ctx, { x, y, radius }, look, ink) {
  if (radius < 3) return;
  if (!look.number) return drawIcon(ctx, iconName("role", look.role), ink, x, y, radius * 2);
  ctx.font = font(Math.round(radius * 2), 800);
  ctx.fillStyle = ink;
  ctx.fillText(String(look.number), x, y + 0.5);
}

/**
 * A bare frame until it is committed, and then a house with a fire lit.
 * @param {Context} ctx @param {Spot} spot @param {Look} look @param {boolean} isCommitted
 */
export function workshop(ctx, spot, look, isCommitted) {
  const roof = [-11, 1, -7.5, -9, 7.5, -9, 11, 1];
  within(ctx, spot, () => {
    oval(ctx, SHADOW, 1, 9, 11.5, 2.8);
    if (isCommitted) {
      block(ctx, "#6f6862", 3.5, -12.5, 3, 5, 0.4);
      oval(ctx, "#ffffffd8", 6.4, -14.6, 1.9, 1.5);
      oval(ctx, "#ffffffa0", 9.2, -16.4, 2.4, 1.8);
      shape(ctx, "#f6ead0", WOOD, -8.5, 0, 8.5, 0, 8.5, 9, -8.5, 9);
      block(ctx, WOOD, -1.8, 3.4, 3.6, 5.6, /** @type {any} */ ([1.8, 1.8, 0, 0]));
      for (const x of [-6.6, 3.6]) block(ctx, "#ffb92e", x, 3.2, 3, 3, 0.5);
      shape(ctx, look.colour, `${INK}aa`, ...roof);
      line(ctx, "#ffffff55", 1, -6.8, -7.8, 6.8, -7.8);
    } else {
      block(ctx, "#fffaec70", -8.5, 0, 17, 9);
      line(ctx, WOOD, 1.2, -8, 1, -8, 9, 0, 1, 8, 9, 8, 1);
      line(ctx, WOOD, 1.2, -8, 9, 8, 9);
      polygon(ctx, PAPER, ...roof);
      ctx.closePath();
      edge(ctx, look.colour, 2);
    }
  });
  const mark = { x: spot.x, y: spot.y - spot.radius * 0.38, radius: spot.radius * 0.38 };
  ownerMark(ctx, mark, look, isCommitted ? look.ink : INK);
}

/**
 * A pool: thin and dashed while dry, full of water when it runs, and broken when it has burst.
 * @param {Context} ctx @param {Point} from @param {Point} to @param {number} width
 * @param {string} flow @param {number} progress How far the change to `flow` has come, up to 1.
 */
export function pipe(ctx, from, to, width, flow, progress = 1) {
  /** @param {string} colour @param {number} share @param {number} reach From each end. */
  const stroke = (colour, share, reach = 0.5) => {
    for (const [end, other] of [
      [from, to],
      [to, from],
    ]) {
      const { x, y } = between(end, other, reach);
      line(ctx, colour, width * share, end.x, end.y, x, y);
    }
  };
  if (flow === "burst") {
    stroke("#5a1610", 1.15, 0.4);
    stroke("#f0614f", 0.7, 0.4);
    return;
  }
  if (flow === "dry" || progress < 1) {
    stroke("#5c5648", 0.72);
    ctx.setLineDash([width * 0.6, width * 0.9]);
    line(ctx, "#e9e2cf", width * 0.36, from.x, from.y, to.x, to.y);
    ctx.setLineDash([]);
  }
  if (flow !== "runs") return;
  stroke("#17466e", 1.15, progress / 2);
  stroke(WATER, 0.8, progress / 2);
  stroke("#c9efff", 0.2, progress / 2);
}

/** The spray of a burst pipe. @param {Context} ctx @param {Spot} spot */
export function splash(ctx, spot) {
  within(ctx, spot, () => {
    const points = Array.from({ length: 20 }, (_, i) => {
      const reach = i % 2 ? 6.2 : i % 4 ? 9.2 : 11;
      return [Math.sin(i * 0.314) * reach, Math.cos(i * 0.314) * reach];
    });
    shape(ctx, "#ffd75e", BAD, ...points.flat());
  });
}

/**
 * @param {Context} ctx @param {Spot} spot @param {Look} look @param {boolean} isCommitted
 */
export function tent(ctx, spot, look, isCommitted) {
  within(ctx, spot, () => {
    oval(ctx, SHADOW, 1, 8, 12, 2.6);
    polygon(ctx, isCommitted ? look.colour : PAPER, -11, 8, 0, -10, 11, 8);
    ctx.closePath();
    edge(ctx, isCommitted ? `${INK}aa` : look.colour, isCommitted ? 1 : 2.2);
    if (isCommitted) polygon(ctx, `${INK}cc`, -3.5, 8, 0, -1, 3.5, 8);
    else line(ctx, look.colour, 1.5, 0, -9, 0, 8);
  });
}

/**
 * A flagpole, which flies the flag of each seat that took it. A closed post is a stump.
 * @param {Context} ctx @param {Spot} spot @param {boolean} isOpen @param {Look[]} takers
 */
export function post(ctx, spot, isOpen, takers) {
  within(ctx, spot, () => {
    if (!isOpen && !takers.length) {
      oval(ctx, "#8d887a", 0, 2, 4, 2.6);
      oval(ctx, "#cfc9b8", 0, 0.6, 3.6, 2.2);
      return;
    }
    const isFilled = isOpen && takers.length === 1;
    oval(ctx, SHADOW, 0.5, 6, 9, 4.6);
    oval(ctx, isFilled ? "#bfe8c6" : takers.length ? "#ffc9c0" : PAPER, 0, 4, 8.5, 5);
    edge(ctx, isFilled ? GOOD : takers.length ? BAD : "#5c5648", 1.4);
    line(ctx, WOOD, 1.8, 0, 4, 0, -14);
    takers.forEach(({ colour }, i) => {
      const side = i % 2 ? -1 : 1;
      shape(ctx, colour, "#fff", side, -14, side * 14, -9, side, -3.5);
    });
    if (!takers.length) oval(ctx, WOOD, 0, -14, 1.8);
  });
}

/**
 * A stall with an awning in its owner's colour. What it made lies on it.
 * @param {Context} ctx @param {Spot} spot @param {Look} look @param {string} made
 */
export function bench(ctx, spot, look, made) {
  const { x, y, radius } = spot;
  within(ctx, spot, () => {
    oval(ctx, SHADOW, 1, 10, 12, 2.6);
    block(ctx, made ? PAPER : "#fffaec60", -8.5, -6, 17, 12);
    for (const side of [-8.5, 8.5]) line(ctx, WOOD, 1.4, side, -6, side, 10);
    block(ctx, "#b98548", -10, 5, 20, 3.2, 0.8);
    edge(ctx, WOOD, 0.8);
    polygon(ctx, made ? look.colour : PAPER, -11.5, -5.5, -8.5, -13, 8.5, -13, 11.5, -5.5);
    ctx.closePath();
    edge(ctx, made ? `${INK}aa` : look.colour, made ? 1 : 1.8);
  });
  const mark = { x, y: y - radius * 0.92, radius: radius * 0.3 };
  ownerMark(ctx, mark, look, made ? look.ink : INK);
  if (!made || radius < 10) return;
  ctx.font = font(Math.round(radius * 0.66), 700);
  ctx.fillStyle = INK;
  ctx.fillText(made, x, y, radius * 1.6);
}

/** The sign that a bench's recipes or stock changed. @param {Context} ctx @param {Spot} spot */
export function lightning(ctx, spot) {
  within(ctx, spot, () => {
    oval(ctx, GOLD, 0, 0, 10);
    edge(ctx, INK, 1.2);
    polygon(ctx, INK, 2, -7.5, -4.5, 1.2, -0.5, 1.2, -2, 7.5, 4.5, -1.6, 0.5, -1.6);
  });
}

/**
 * A message, sealed in its sender's colour. A lost one lies torn in two.
 * @param {Context} ctx @param {Spot} spot @param {string} colour
 * @param {number} torn From 0 for whole to 1.
 */
export function envelope(ctx, spot, colour, torn = 0) {
  const paint = () => {
    block(ctx, SHADOW, -10, -5, 20, 14, 2);
    block(ctx, torn ? "#e9e4d8" : "#fff", -10, -7, 20, 14, 2);
    edge(ctx, torn ? "#6d6a62" : INK, 1.1);
    polygon(ctx, colour, -9, -6.3, 9, -6.3, 0, 2.2);
  };
  within(ctx, spot, () => {
    if (!torn) return paint();
    for (const side of [-1, 1]) {
      ctx.save();
      ctx.translate(side * 3 * torn, 0);
      ctx.rotate(side * 0.35 * torn);
      ctx.beginPath();
      ctx.rect(0, -12, side * 14, 24);
      ctx.clip();
      paint();
      ctx.restore();
    }
  });
}

/**
 * A ring that empties as a seat spends its allowance.
 * @param {Context} ctx @param {Spot} spot @param {number} share
 */
export function allowanceRing(ctx, { x, y, radius }, share) {
  const width = Math.max(2, radius * 0.17);
  /** @param {string} colour @param {number} thick @param {number} part */
  const arc = (colour, thick, part) => {
    ctx.beginPath();
    ctx.arc(x, y, radius, -Math.PI / 2, (2 * part - 0.5) * Math.PI);
    edge(ctx, colour, thick);
  };
  arc(share ? `${INK}d0` : BAD, width + 2, 1);
  if (share) arc(share > 0.25 ? "#8ff0d0" : GOLD, width, share);
}
