// Draws the markers: a seat is a round token, and a thing is a plaque that shows its state.
import { shareLeft } from "../episode/channel.js";
import { isStationary } from "../episode/town.js";
import { iconName } from "../icons.js";
import { block, edge, line, oval } from "./brush.js";
import { allowanceRing, ownerMark } from "./buildings.js";
import { drawIcon } from "./sprites.js";
import { INK, font } from "./type.js";

const PAPER = "#fffaec";
const ON = "#1f7a45";
const RUIN = "#c62f22";
const SHADOW = "#10182040";
const TINTS = {
  node: "#2f6b3a",
  station: "#8a4a1c",
  merchant: "#7b3a8f",
  portal: "#5a45b8",
  iron_vein: "#9a4a2e",
  coal_seam: "#26282e",
  boulder: "#5d6068",
  crystal_cluster: "#5a45b8",
  clay_pit: "#a1562b",
  shoal: "#1d6494",
  oyster_bed: "#1d6494",
  wheat_field: "#94700c",
};

function bar(ctx, { x, y, radius }, share, colour) {
  const [left, top, width] = [x - radius * 0.9, y + radius + 1, radius * 1.8];
  block(ctx, INK, left - 1, top - 1, width + 2, 5, 2.5);
  if (share > 0) block(ctx, colour, left, top, Math.max(2, width * share), 3, 1.5);
}

function healthBar(ctx, marker) {
  if (marker.thing.hp == null || !marker.thing.max_hp) return;
  const share = marker.thing.hp / marker.thing.max_hp;
  bar(ctx, marker, share, share > 0.5 ? "#6fdc7c" : share > 0.25 ? "#f7c23c" : "#ff6b5c");
}

function badge(ctx, x, y, radius, colour = INK) {
  oval(ctx, "#fff", x, y, radius + 1);
  oval(ctx, colour, x, y, radius);
}

function textBadge(ctx, x, y, radius, text, colour) {
  badge(ctx, x, y, radius, colour);
  ctx.font = font(Math.round(radius * 1.5), 700);
  ctx.fillStyle = "#fff";
  ctx.fillText(text, x, y + 0.5);
}

function cross(ctx, x, y, reach) {
  for (const dy of [-reach, reach]) line(ctx, RUIN, 2.5, x - reach, y - dy, x + reach, y + dy);
}

function appearanceOf(thing) {
  const { kind, type } = thing;
  const tint = Object.hasOwn(TINTS, type) ? TINTS[type] : (TINTS[kind] ?? "#434a5a");
  const plain = { icon: iconName(kind, type), paper: PAPER, tint };
  const spent = { ...plain, paper: "#d5d3c9", tint: "#7b7b76", spent: true };
  if (thing.ruined) return spent;
  if (kind === "monster" && !thing.hp) return { ...spent, icon: iconName("state", "defeated") };
  if (kind === "monster") return { ...plain, paper: "#3a1518", tint: "#ffb3a3" };
  if (kind === "node" && !thing.stock) return { ...spent, struck: true };
  if (thing.open)
    return { icon: iconName("state", `${kind}_open`), paper: PAPER, tint: ON, on: true };
  const on = thing.pulled || thing.held || (kind === "site" && thing.stage === thing.stages);
  if (on) return { ...plain, tint: ON, on };
  // Until it is built, a site is only a blueprint.
  return kind === "site" ? { ...plain, paper: "#2d5c8f", tint: "#dcecff" } : plain;
}

function drawThing(ctx, marker) {
  const { thing, x, y, radius } = marker;
  const { icon, paper, tint, on, spent, struck } = appearanceOf(thing);
  const [left, top, side] = [x - radius, y - radius, radius * 2];
  if (!spent) block(ctx, SHADOW, left, top + 2, side, side, radius * 0.42);
  block(ctx, paper, left, top, side, side, radius * 0.42);
  if (thing.kind === "site" && !on) ctx.setLineDash([3, 3]);
  edge(ctx, on ? ON : `${tint}aa`, on ? 2 : 1);
  ctx.setLineDash([]);
  drawIcon(ctx, icon, tint, x, y, radius * 1.66);
  if (struck) line(ctx, "#5c5c58", 1.5, left + 3, top + side - 3, left + side - 3, top + 3);
  if (thing.ruined) cross(ctx, x, y, radius * 0.8);
  if (radius < 9 || thing.ruined) return;
  if (on) {
    badge(ctx, left + side, top, 5.5, ON);
    line(
      ctx,
      "#fff",
      1.6,
      left + side - 2.6,
      top,
      left + side - 0.6,
      top + 2,
      left + side + 2.6,
      top - 2,
    );
  }
  if (thing.kind === "monster" && thing.hp) healthBar(ctx, marker);
  if (thing.boss && thing.hp) drawIcon(ctx, iconName("state", "boss"), "#f5b91e", x, top - 5, 15);
  if (thing.kind === "site" && !on) bar(ctx, marker, thing.stage / thing.stages, "#f7c23c");
  if (thing.kind === "node" && thing.stock <= 6) {
    for (let i = 0; i < thing.stock; i++)
      badge(ctx, x + (i - (thing.stock - 1) / 2) * 5, top + side, 1.6, tint);
  }
}

function drawSeat(ctx, marker, look, { thinking, ringed, stationary, bytesLeft }) {
  const { thing: seat, x, radius, route } = marker;
  // An import may not know the health, which is not the same as none.
  const down = seat.hp === 0;
  // The bounce is taken from the distance walked, so it ends with the walk.
  const y = marker.y - (route ? Math.abs(Math.sin((route[0][0] + route[0][1]) * 1.6)) * 2.5 : 0);
  oval(ctx, SHADOW, x, marker.y + radius * 0.35, radius * 1.08, radius * 0.92);
  if (ringed) oval(ctx, `${look.colour}66`, x, y, radius * (bytesLeft == null ? 1.45 : 1.7));
  if (bytesLeft != null) allowanceRing(ctx, { x, y, radius: radius * 1.14 + 2 }, bytesLeft);
  oval(ctx, "#fff", x, y, radius + 1);
  oval(ctx, down ? "#85888f" : look.colour, x, y, radius - 1);
  // In a town, seats with numbers are all alike, and too many for their names to fit.
  const numbered = stationary && look.number > 0;
  if (numbered) ownerMark(ctx, { x, y, radius: radius * 0.55 }, look, look.ink);
  else drawIcon(ctx, iconName("role", look.role), down ? "#fff" : look.ink, x, y, radius * 1.36);
  if (radius < 10) return;
  const [corner, size] = [radius * 0.78, Math.max(5.5, radius * 0.34)];
  if (!marker.remembered && !stationary) healthBar(ctx, { ...marker, y });
  if (look.number && !numbered) textBadge(ctx, x + corner, y - corner, size, look.number);
  if (down || seat.retired) {
    badge(ctx, x - corner, y - corner, size + 1, down ? "#b3261e" : INK);
    drawIcon(
      ctx,
      iconName("state", down ? "knocked_out" : "retired"),
      "#fff",
      x - corner,
      y - corner,
      size * 1.7,
    );
  } else if (thinking) {
    block(ctx, "#fff", x - corner - 11, y - corner - 7, 17, 10, 5);
    for (const dx of [-7, -2.5, 2]) oval(ctx, INK, x - corner + dx, y - corner - 2, 1.3);
  }
}

function drawRoute(ctx, camera, route, colour) {
  for (const [x, y] of route.slice(1)) {
    const spot = camera.toScreen(x + 0.5, y + 0.5);
    oval(ctx, "#ffffffcc", ...spot, 3);
    oval(ctx, colour, ...spot, 2);
  }
}

export function drawPieces(ctx, { markers, episode, camera, followed, live, actor }) {
  const thinking = live ? episode.thinking : [];
  for (const { thing, x, y, foot, radius, route } of markers.all) {
    if (route && thing.kind === "seat")
      drawRoute(ctx, camera, route, episode.looks.get(thing.id).colour);
    if (Math.hypot(x - foot[0], y - foot[1]) < radius) continue;
    line(ctx, `${INK}88`, 1, x, y, ...foot);
    oval(ctx, `${INK}aa`, ...foot, 1.8);
  }
  for (const marker of markers.all) {
    const { id, kind } = marker.thing;
    ctx.globalAlpha = marker.remembered ? 0.45 : 1;
    const marks = {
      stationary: isStationary(episode),
      bytesLeft: shareLeft(episode.start.channel, marker.thing),
      thinking: thinking.includes(id),
      ringed: id === followed || id === episode.viewer || id === actor,
    };
    if (kind === "seat") drawSeat(ctx, marker, episode.looks.get(id), marks);
    else if (!marks.stationary) drawThing(ctx, marker);
  }
  ctx.globalAlpha = 1;
}
