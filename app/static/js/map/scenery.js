// Paints what stands on the ground: plants, trees, peaks, walls and houses. Units are tiles.
import { block, line, oval, polygon } from "./brush.js";
import { chance, pick } from "./noise.js";

const SHADOW = "#1f33282e";
const LEAVES = [
  ["#3f7549", "#54905a", "#72a96a"],
  ["#477d45", "#5f9953", "#83b368"],
  ["#386d4e", "#4a865c", "#68a06f"],
];
const ROOFS = [
  ["#c4674a", "#a24f39"],
  ["#b9784a", "#965c37"],
  ["#71849c", "#586a82"],
];

function broadleaf(ctx, x, y, size, [dark, middle, light]) {
  oval(ctx, SHADOW, x + 0.15 * size, y + 0.4 * size, 0.62 * size, 0.26 * size);
  block(ctx, "#6b4c30", x - 0.08 * size, y, 0.16 * size, 0.42 * size);
  for (const [dx, dy, radius] of [
    [-0.26, -0.12, 0.36],
    [0.26, -0.12, 0.36],
    [0, -0.42, 0.42],
  ]) {
    oval(ctx, dark, x + dx * size, y + dy * size, radius * size);
  }
  oval(ctx, middle, x - 0.08 * size, y - 0.38 * size, 0.4 * size, 0.37 * size);
  oval(ctx, light, x - 0.17 * size, y - 0.52 * size, 0.2 * size, 0.15 * size);
}

function conifer(ctx, x, y, size, snowy) {
  oval(ctx, SHADOW, x + 0.15 * size, y + 0.4 * size, 0.52 * size, 0.2 * size);
  block(ctx, "#5d422b", x - 0.07 * size, y + 0.1 * size, 0.14 * size, 0.32 * size);
  for (const [foot, half] of [
    [0.26, 0.52],
    [-0.1, 0.42],
    [-0.44, 0.3],
  ]) {
    const [base, tip, reach] = [y + foot * size, y + (foot - 0.62) * size, half * size];
    polygon(ctx, "#2f6350", x - reach, base, x, tip, x + reach, base);
    polygon(
      ctx,
      snowy ? "#c9dfdc" : "#468062",
      x - reach,
      base,
      x,
      tip,
      x - reach / 6,
      base - 0.08,
    );
  }
}

function tree(ctx, land, x, y, size) {
  const [atX, atY] = [x + 0.25 + 0.5 * chance(x, y, 5), y + 0.3 + 0.35 * chance(x, y, 6)];
  const snowy = land.soil(x, y) === "snow";
  if (snowy || chance(x >> 2, y >> 2, 7) + chance(x, y, 8) < 0.7)
    conifer(ctx, atX, atY, size, snowy);
  else broadleaf(ctx, atX, atY, size, pick(LEAVES, x, y, 9));
}

function peak(ctx, land, x, y) {
  const inner = [
    [-1, 0],
    [1, 0],
    [0, -1],
    [0, -2],
    [0, 1],
  ].every(([dx, dy]) => land.at(x + dx, y + dy) === "mountain");
  if (inner ? (x + 2 * (y >> 1)) % 4 || y % 2 : (x + y) % 2 || chance(x, y, 5) < 0.25) return;
  const size = (inner ? 2.1 : 0.95) * (0.8 + 0.45 * chance(x, y, 1));
  const [middle, foot] = [x + 0.2 + 0.6 * chance(x, y, 2), y + 0.8 + 0.5 * chance(x, y, 3) * inner];
  const lean = (chance(x, y, 4) - 0.5) * 0.3;
  const shape = (colour, ...points) =>
    polygon(ctx, colour, ...points.map((v, i) => (i % 2 ? foot - v * size : middle + v * size)));
  const [shade, lit] = land.desert ? ["#a8714f", "#dcab78"] : ["#86838a", "#c2bcb0"];
  shape(shade, -1.1, 0, lean, 1.45, 0.55, 0.75, 1.15, 0, 0.2, -0.14);
  shape(lit, -1.1, 0, -0.6, 0.72, lean, 1.45, lean + 0.1, 0.85, -0.1, 0.5, 0.2, -0.14);
  if (size < 2.1 || land.desert) return;
  shape("#d3dae4", lean, 1.45, 0.36 + lean / 3, 0.99, 0.18, 1.02, lean + 0.1, 0.85);
  shape("#fbfcfd", lean, 1.45, lean + 0.1, 0.85, lean - 0.12, 1.02, lean / 2 - 0.38, 0.95);
}

function wall(ctx, land, x, y) {
  if (land.at(x, y + 1) !== "wall") {
    block(ctx, SHADOW, x + 0.1, y + 1, 1, 0.25);
    block(ctx, "#6f6b69", x - 0.01, y + 0.5, 1.02, 0.5);
    line(ctx, "#585554", 0.04, x, y + 0.8, x + 1, y + 0.8);
  }
  if (land.at(x + 1, y) !== "wall") block(ctx, SHADOW, x + 1, y, 0.25, 1);
  block(ctx, "#8e8a86", x - 0.01, y - 0.3, 1.02, land.at(x, y + 1) === "wall" ? 1.02 : 0.88);
  block(ctx, pick(["#b3afa8", "#aaa6a0", "#bbb7b0"], x, y, 1), x + 0.12, y - 0.2, 0.76, 0.62, 0.08);
}

function house(ctx, { x, y, width, height }, snowy) {
  const [light, dark] = snowy ? ["#f7fafc", "#b9c8d8"] : pick(ROOFS, x, y, 1);
  const [eaves, ridge, foot, right] = [y + height - 0.85, y - 0.35, y + height, x + width];
  block(ctx, SHADOW, x + 0.25, y + 0.4, width + 0.1, height - 0.2, 0.2);
  block(ctx, snowy ? "#a67c55" : "#f1e6cc", x + 0.1, eaves, width - 0.2, 0.85);
  block(ctx, "#00000026", x + 0.1, eaves, width - 0.2, 0.2);
  block(ctx, "#6b482a", x + width / 2 - 0.2, foot - 0.58, 0.4, 0.58, [0.2, 0.2, 0, 0]);
  for (const atX of [x + 0.4, right - 0.72])
    block(ctx, "#5b7c99", atX, foot - 0.55, 0.32, 0.3, 0.04);
  polygon(ctx, dark, x - 0.12, eaves, x + 0.4, ridge, right - 0.4, ridge, right + 0.12, eaves);
  polygon(
    ctx,
    light,
    x - 0.02,
    eaves - 0.1,
    x + 0.45,
    ridge + 0.1,
    right - 0.6,
    ridge + 0.1,
    right - 0.3,
    eaves - 0.1,
  );
  for (let row = ridge + 0.45; row < eaves - 0.2; row += 0.34) {
    line(ctx, `${dark}88`, 0.04, x + 0.35, row, right - 0.5, row);
  }
  block(ctx, "#7c7570", right - 1, ridge - 0.25, 0.28, 0.55, 0.03);
}

function tuft(ctx, colour, x, y, height) {
  line(
    ctx,
    colour,
    0.05,
    x - 0.13,
    y - height * 0.7,
    x - 0.04,
    y,
    x,
    y - height,
    x + 0.04,
    y,
    x + 0.15,
    y - height * 0.7,
  );
}

function pebble(ctx, x, y, size) {
  oval(ctx, "#938d7e", x, y + size * 0.25, size * 1.1, size * 0.7);
  oval(ctx, "#dcd7c6", x - size * 0.1, y, size * 0.9, size * 0.6);
}

// By terrain: the small marks that give it texture. `luck` is fixed for the tile.
const TEXTURES = {
  grass(ctx, x, y, luck) {
    if (luck < 0.26) tuft(ctx, "#86ad5f", x, y, 0.24);
    if (luck < 0.955) return;
    const colour = luck < 0.98 ? "#fffdf2" : "#f7d85c";
    for (const [dx, dy] of [
      [0, 0],
      [0.24, 0.12],
      [0.05, 0.28],
    ])
      oval(ctx, colour, x + dx, y + dy, 0.06);
  },
  forest(ctx, x, y, luck) {
    if (luck < 0.3) tuft(ctx, "#6b9a55", x, y, 0.28);
    if (luck < 0.88) return;
    oval(ctx, "#649856", x, y, 0.3, 0.21);
    oval(ctx, "#7aab62", x - 0.06, y - 0.07, 0.19, 0.13);
  },
  marsh(ctx, x, y, luck) {
    if (luck > 0.8) oval(ctx, "#7dabaa", x, y, 0.42, 0.16);
    if (luck > 0.3) return;
    tuft(ctx, "#5a7d55", x, y, 0.45);
    oval(ctx, "#73583a", x, y - 0.46, 0.045, 0.11);
  },
  field(ctx, x, y) {
    const [left, top] = [Math.floor(x), Math.floor(y)];
    for (const [dx, dy] of [
      [0.25, 0.42],
      [0.75, 0.42],
      [0.25, 0.92],
      [0.75, 0.92],
    ]) {
      tuft(ctx, "#bf9d43", left + dx, top + dy, 0.3);
    }
  },
  gravel(ctx, x, y, luck) {
    if (luck < 0.2) pebble(ctx, x, y, 0.08 + luck * 0.7);
    else if (luck < 0.6) oval(ctx, "#aaa38b", x, y, 0.05);
  },
  sand: (ctx, x, y, luck) => luck < 0.5 && oval(ctx, "#d2bd83", x, y, 0.05),
  road: (ctx, x, y, luck) => luck < 0.3 && oval(ctx, "#c7af7b", x, y, 0.06, 0.04),
  snow: (ctx, x, y, luck) =>
    luck < 0.16 && line(ctx, "#cfdce8", 0.07, x - 0.35, y, x, y - 0.09, x + 0.4, y + 0.02),
  water: (ctx, x, y, luck) =>
    luck < 0.1 &&
    line(
      ctx,
      "#ffffff70",
      0.06,
      x - 0.3,
      y,
      x - 0.15,
      y - 0.08,
      x,
      y,
      x + 0.15,
      y - 0.08,
      x + 0.3,
      y,
    ),
};

export function paintScenery(ctx, land, box) {
  land.each(box, (x, y, name) => {
    const [atX, atY] = [x + 0.25 + 0.5 * chance(x, y, 11), y + 0.25 + 0.5 * chance(x, y, 12)];
    TEXTURES[name]?.(ctx, atX, atY, chance(x, y, 13));
  });
  land.each(box, (x, y, name) => {
    if (name === "thicket") tree(ctx, land, x, y, 1.05 + 0.4 * chance(x, y, 14));
    else if (name === "forest" && chance(x, y, 15) < 0.07) tree(ctx, land, x, y, 0.75);
    else if (name === "mountain") peak(ctx, land, x, y);
    else if (name === "wall" && !land.housed.has(y * land.width + x)) wall(ctx, land, x, y);
  });
  for (const each of land.houses) house(ctx, each, land.soil(each.x, each.y) === "snow");
}
