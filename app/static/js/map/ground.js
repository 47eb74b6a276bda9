// Paints what lies flat: soils, water, paving, roads and bridges. Units are tiles.
import { block, edge, line, oval } from "./brush.js";
import { chance } from "./noise.js";

const GRASS = "#abcb7f";
// Painted in this order. `feather` is how far, in tiles, a soil fades into its neighbours.
const SOILS = [
  { name: "forest", colour: "#8bb56c", feather: 1.6, roughness: 0.6 },
  { name: "marsh", colour: "#8ba883", feather: 1.4, roughness: 0.6 },
  { name: "gravel", colour: "#c6bfa6", feather: 1.2, roughness: 0.6 },
  { name: "snow", colour: "#edf2f5", feather: 0.9, roughness: 0.6 },
  { name: "sand", colour: "#ecdcaa", feather: 0.8, roughness: 0.4 },
  { name: "field", colour: "#e0c775", feather: 0.3, roughness: 0.1 },
  { name: "mountain", colour: "#a29d92", feather: 0.9, roughness: 0.4 },
];
const WAYS = new Set(["road", "bridge"]);

function fillShape(ctx, colour, shape) {
  ctx.fillStyle = colour;
  ctx.fill(shape, "evenodd");
}

function paintSoils(ctx, land, box) {
  block(ctx, GRASS, box.left, box.top, box.right - box.left, box.bottom - box.top);
  for (const { name, colour, feather, roughness } of SOILS) {
    const shape = land.shape(name, box, roughness);
    for (const share of [1, 0.6, 0.25]) edge(ctx, `${colour}55`, feather * share, shape);
    fillShape(ctx, colour, shape);
  }
}

/** Broad patches of light and shade, so that no soil is one flat colour. */
function paintDapple(ctx, box) {
  const STEP = 4;
  for (let y = Math.floor(box.top / STEP) - 1; y <= box.bottom / STEP + 1; y++) {
    for (let x = Math.floor(box.left / STEP) - 1; x <= box.right / STEP + 1; x++) {
      const [atX, atY] = [(x + chance(x, y, 1)) * STEP, (y + chance(x, y, 2)) * STEP];
      const radius = 2 + 2.5 * chance(x, y, 3);
      const tint = chance(x, y, 4) < 0.55 ? "#fffbd0" : "#2c5540";
      const glow = ctx.createRadialGradient(atX, atY, 0, atX, atY, radius);
      glow.addColorStop(0, tint + (tint === "#fffbd0" ? "30" : "16"));
      glow.addColorStop(1, `${tint}00`);
      oval(ctx, glow, atX, atY, radius);
    }
  }
}

function paintWater(ctx, land, box) {
  const shape = land.shape("water", box, 0.3);
  edge(ctx, "#e9dfb466", 1.0, shape);
  edge(ctx, "#e6dab0", 0.55, shape);
  edge(ctx, "#6e9a9a88", 0.16, shape);
  fillShape(ctx, "#5ba3c9", shape);
  ctx.save();
  ctx.clip(shape, "evenodd");
  for (const width of [4.6, 3.2, 2, 1.1, 0.6]) edge(ctx, "#a5dfe636", width, shape);
  edge(ctx, "#f2fbfbbb", 0.16, shape);
  ctx.restore();
}

function paintPaving(ctx, land, box) {
  const shape = land.shape("floor", box, 0);
  edge(ctx, "#a99f8a", 0.4, shape);
  edge(ctx, "#cdc4af", 0.22, shape);
  fillShape(ctx, "#cdc4af", shape);
  ctx.save();
  ctx.clip(shape, "evenodd");
  land.each(box, (x, y) => {
    if (land.soil(x, y) !== "floor") return;
    for (const row of [0, 1]) {
      const shade = ["#ded6c3", "#d8d0bc", "#e4ddcc"][Math.floor(chance(x, y, row) * 3)];
      block(ctx, shade, x - row / 2 + 0.04, y + row / 2 + 0.04, 0.92, 0.42, 0.1);
    }
  });
  ctx.restore();
}

function paintRoads(ctx, land, box) {
  const roads = new Path2D();
  const joins = (x, y) => WAYS.has(land.at(x, y)) || land.at(x, y) === "floor";
  const middle = (x, y) => [x, y].map((value, axis) => value + 0.42 + 0.16 * chance(x, y, axis));
  land.each(box, (x, y, name) => {
    if (name !== "road") return;
    const here = middle(x, y);
    const ends = [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ]
      .filter(([dx, dy]) => joins(x + dx, y + dy))
      .map(([dx, dy]) => middle(x + dx, y + dy).map((value, axis) => (value + here[axis]) / 2));
    // Four road tiles in a square would leave a hole between them.
    if (joins(x + 1, y) && joins(x, y + 1) && joins(x + 1, y + 1)) ends.push([x + 1.4, y + 1.4]);
    while (ends.length < 2) ends.push(here);
    ends.forEach((end, i) => {
      roads.moveTo(...end);
      roads.quadraticCurveTo(...here, ...ends[(i + 1) % ends.length]);
    });
  });
  edge(ctx, "#8a744426", 1.15, roads);
  edge(ctx, "#bfa672", 0.88, roads);
  edge(ctx, "#e2cd9c", 0.72, roads);
  edge(ctx, "#ead9ae", 0.34, roads);
}

function paintBridge(ctx, land, x, y) {
  const ways = (dx, dy) => WAYS.has(land.at(x + dx, y + dy)) + WAYS.has(land.at(x - dx, y - dy));
  ctx.save();
  ctx.translate(x + 0.5, y + 0.5);
  if (ways(0, 1) > ways(1, 0)) ctx.rotate(Math.PI / 2);
  block(ctx, "#1c3a5540", -0.5, 0.4, 1, 0.35);
  block(ctx, "#7d5834", -0.52, -0.5, 1.04, 1);
  for (let i = 0; i < 3; i++) {
    block(ctx, i % 2 ? "#c69a62" : "#d2a870", i / 3 - 0.48, -0.5, 0.29, 1);
  }
  for (const side of [-0.52, 0.52]) {
    line(ctx, "#6b482a", 0.13, -0.5, side, 0.5, side);
    for (const end of [-0.5, 0.5]) oval(ctx, "#573a21", end, side, 0.12);
  }
  ctx.restore();
}

export function paintGround(ctx, land, box) {
  paintSoils(ctx, land, box);
  paintDapple(ctx, box);
  paintWater(ctx, land, box);
  paintRoads(ctx, land, box);
  paintPaving(ctx, land, box);
  land.each(box, (x, y, name) => name === "bridge" && paintBridge(ctx, land, x, y));
}
