// Names and speech on the map. Each takes the first free spot, and the more important go first.
import { isStationary } from "../episode/town.js";
import { block, edge, line, polygon } from "./brush.js";
import { INK, font, haloText, placeFont, wrap } from "./type.js";

const BUBBLE_WIDTH = 176;
const LINE_HEIGHT = 14;
// Below this many pixels a tile, the names of things would bury the map.
const THING_NAMES_FROM = 19;
const SMALL_NAMES_FROM = 12;
const LIGHT_ON_DARK = ["#f3ecd9", "#151a26b0"];
const DARK_ON_LIGHT = ["#3d3524", "#fbf7e6d0"];
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];

class Space {
  constructor(camera, markers) {
    this.camera = camera;
    this.taken = markers.map(({ x, y, radius }) => ({
      x,
      y: y + 1,
      width: radius * 2,
      height: radius * 2 + 4,
    }));
  }

  /** Takes the first free spot around a marker, trying each of `gaps` in turn. */
  around({ x, y, radius }, width, height, gaps, directions = DIRECTIONS) {
    for (const gap of gaps) {
      for (const [dx, dy] of directions) {
        const reach = (radius + gap) * (dx && dy ? 0.8 : 1);
        const box = {
          x: x + dx * (reach + width / 2),
          y: y + dy * (reach + height / 2) + (dy > 0) * 3,
          width,
          height,
        };
        if (this.#isFree(box)) return this.taken[this.taken.push({ ...box, gap }) - 1];
      }
    }
    return null;
  }

  #isFree({ x, y, width, height }) {
    const { camera } = this;
    if (
      x < width / 2 ||
      y < height / 2 ||
      x + width / 2 > camera.width ||
      y + height / 2 > camera.height
    )
      return false;
    const clearOf = (box) =>
      Math.abs(box.x - x) * 2 >= box.width + width ||
      Math.abs(box.y - y) * 2 >= box.height + height;
    return this.taken.every(clearOf);
  }
}

/** The point of a box that is nearest to a marker. */
function nearestPoint(box, { x, y }, inset) {
  const clamp = (value, middle, size) =>
    Math.max(middle - size / 2 + inset, Math.min(middle + size / 2 - inset, value));
  return [clamp(x, box.x, box.width), clamp(y, box.y, box.height)];
}

function rimPoint(marker, [x, y], gap) {
  const angle = Math.atan2(y - marker.y, x - marker.x);
  return [
    marker.x + Math.cos(angle) * (marker.radius + gap),
    marker.y + Math.sin(angle) * (marker.radius + gap),
  ];
}

function nameSeat(ctx, space, marker, { colour, ink }) {
  ctx.font = font(11, 600);
  const [name] = wrap(ctx, marker.thing.id, 130, 1);
  const width = ctx.measureText(name).width + 13;
  const box = space.around(marker, width, 17, [3, 14, 28, 44], marker.sides);
  if (!box) return;
  ctx.globalAlpha = marker.remembered ? 0.55 : 1;
  const end = nearestPoint(box, marker, 3);
  if (box.gap > 3) line(ctx, colour, 1.6, ...rimPoint(marker, end, 1), ...end);
  block(ctx, colour, box.x - box.width / 2 + 1, box.y - 7.5, box.width - 2, 15, 7.5);
  edge(ctx, "#ffffffd0", 1);
  ctx.fillStyle = ink;
  ctx.fillText(name, box.x, box.y + 0.5);
  ctx.globalAlpha = 1;
}

function speak(ctx, space, marker, { to, text }, colour) {
  ctx.font = font(11.5);
  const lines = wrap(ctx, to ? `@${to} ${text}` : text, BUBBLE_WIDTH, 3);
  const width = Math.max(...lines.map((each) => ctx.measureText(each).width)) + 18;
  const height = lines.length * LINE_HEIGHT + 12;
  const upFirst = DIRECTIONS.toSorted((a, b) => a[1] - b[1]);
  const box = space.around(marker, width + 4, height + 4, [8, 24, 44, 70], upFirst);
  if (!box) return;
  const [left, top] = [box.x - width / 2, box.y - height / 2];
  const root = nearestPoint(box, marker, 11);
  const tip = rimPoint(marker, root, 2);
  const across = Math.atan2(tip[1] - root[1], tip[0] - root[0]) + Math.PI / 2;
  const [dx, dy] = [Math.cos(across) * 6, Math.sin(across) * 6];
  block(ctx, "#10182030", left, top + 2.5, width, height, 9);
  polygon(ctx, colour, root[0] - dx, root[1] - dy, ...tip, root[0] + dx, root[1] + dy);
  block(ctx, "#fff", left, top, width, height, 9);
  edge(ctx, colour, 1.5);
  ctx.fillStyle = INK;
  lines.forEach((each, i) => ctx.fillText(each, box.x, top + 6.5 + (i + 0.5) * LINE_HEIGHT));
}

/** The newest message of each seat that spoke in this round or the last. */
function freshSpeech({ messages, round, end }, most) {
  if (end?.status === "succeeded" || end?.status === "failed") return [];
  const fresh = messages
    .slice(-12)
    .filter((message) => message.round >= round - 1)
    .reverse();
  return fresh
    .filter((message, i) => fresh.findIndex((m) => m.sender === message.sender) === i)
    .slice(0, most);
}

function namePlaces(ctx, space, { episode, camera, dark, small }) {
  const size = small ? 11 : Math.round(Math.min(18, Math.max(12, 8 + camera.scale * 0.4)));
  const eye = episode.lookouts.at(-1);
  ctx.font = placeFont(size);
  for (const [name, place] of Object.entries(episode.start.scenario.map?.places ?? {})) {
    const [x, y] = camera.toScreen(place.x + 0.5, place.y + 0.5);
    if (x < 0 || y < 0 || x > camera.width || y > camera.height) continue;
    const width = ctx.measureText(name).width + 6;
    // A name that strayed far from its place would mislead.
    const gaps = [2, 18, 34, 52, 72, 100].filter((gap) => gap <= (place.radius + 2) * camera.scale);
    const box = space.around({ x, y, radius: 0 }, width, size + 4, gaps, [
      [0, -1],
      [0, 1],
      [1, 0],
      [-1, 0],
    ]);
    const shaded = dark || (eye && Math.hypot(eye.x - place.x, eye.y - place.y) > eye.radius - 2);
    if (box) haloText(ctx, name, box.x, box.y, ...(shaded ? LIGHT_ON_DARK : DARK_ON_LIGHT));
  }
}

function nameThings(ctx, space, markers, dark) {
  ctx.font = font(10.5, 600);
  for (const marker of markers) {
    const name = marker.thing.id;
    const box = space.around(
      marker,
      ctx.measureText(name).width + 4,
      13,
      [3],
      DIRECTIONS.slice(0, 4),
    );
    if (box) haloText(ctx, name, box.x, box.y, ...(dark ? LIGHT_ON_DARK : DARK_ON_LIGHT));
  }
}

export function drawLabels(ctx, scene) {
  const { markers, episode, camera, small, dark } = scene;
  if (small && camera.scale < SMALL_NAMES_FROM) return;
  const space = new Space(camera, markers.all);
  // The zoom buttons float over this corner.
  if (!scene.fixed)
    space.taken.push({ x: camera.width - 24, y: camera.height - 52, width: 36, height: 92 });
  const isSeat = ({ thing }) => thing.kind === "seat";
  for (const marker of markers.all.filter(isSeat)) {
    if (!(small && marker.remembered))
      nameSeat(ctx, space, marker, episode.looks.get(marker.thing.id));
  }
  // A town names its own things, and speech would hide its messages.
  if (isStationary(episode)) return;
  for (const message of freshSpeech(episode, small ? 0 : 3)) {
    const marker = markers.find(message.sender);
    if (marker && !marker.remembered)
      speak(ctx, space, marker, message, episode.looks.get(message.sender).colour);
  }
  namePlaces(ctx, space, scene);
  if (camera.scale < THING_NAMES_FROM || small) return;
  nameThings(
    ctx,
    space,
    markers.all.filter((marker) => !isSeat(marker) && !marker.remembered),
    dark,
  );
}
