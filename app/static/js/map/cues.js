// Draws what passes between things: items in flight, blows, healing and work.
import { iconName } from "../icons.js";
import { edge, line, oval } from "./brush.js";
import { drawIcon } from "./sprites.js";
import { INK, font, haloText } from "./type.js";

const easeInOut = (t) => t * t * (3 - 2 * t);

function rise(ctx, target, text, colour, progress) {
  ctx.font = font(14, 800);
  haloText(ctx, text, target.x, target.y - target.radius - 6 - 20 * progress, colour, INK);
}

function fly(ctx, { item, amount, progress }, source, target) {
  const along = easeInOut(Math.min(1, progress / 0.75));
  const x = source.x + (target.x - source.x) * along;
  const y = source.y + (target.y - source.y) * along - Math.sin(along * Math.PI) * 34 - 12;
  oval(ctx, "#fff3c9", x, y, 12);
  edge(ctx, "#b07d12", 1.5);
  drawIcon(ctx, iconName("item", item), "#5d3f0a", x, y, 17);
  ctx.font = font(12, 800);
  if (amount > 1) haloText(ctx, `×${amount}`, x + 22, y, "#fff", INK);
}

function burst(ctx, { x, y, radius }, colour, progress) {
  if (progress > 0.5) return;
  for (let ray = 0; ray < 8; ray++) {
    const [dx, dy] = [Math.cos(ray * 0.785 + 0.3), Math.sin(ray * 0.785 + 0.3)];
    const [near, far] = [radius + progress * 22, radius + 7 + progress * 12];
    line(ctx, colour, 2.5, x + dx * near, y + dy * near, x + dx * far, y + dy * far);
  }
}

const PAINTERS = {
  give: fly,
  gain: fly,
  hit(ctx, { amount = 0, progress }, source, target) {
    if (progress < 0.2) line(ctx, "#ffffffcc", 3, source.x, source.y, target.x, target.y);
    burst(ctx, target, "#ff5a47", progress);
    rise(ctx, target, `−${amount}`, "#ff9c8f", progress);
  },
  heal(ctx, cue, source, target) {
    if (cue.item && source !== target) fly(ctx, { ...cue, amount: 1 }, source, target);
    if (cue.amount) rise(ctx, target, `+${cue.amount}`, "#8df09a", cue.progress);
  },
  work(ctx, { progress }, _source, target) {
    burst(ctx, target, "#f7c23c", progress);
    const y = target.y - target.radius - 10 - Math.abs(Math.sin(progress * 9)) * 7;
    drawIcon(ctx, iconName("tool", "build_structure"), INK, target.x, y, 20);
  },
};

export function drawCues(ctx, cues, markers) {
  for (const cue of cues) {
    const [source, target] = [markers.find(cue.source), markers.find(cue.target)];
    if (!target) continue;
    ctx.globalAlpha = Math.max(0, Math.min(1, (1 - cue.progress) * 4));
    PAINTERS[cue.kind]?.(ctx, cue, source ?? target, target);
  }
  ctx.globalAlpha = 1;
}
