// Draws the terrain from square chunks, painted on demand at the sharpness that the zoom needs.
import { block } from "./brush.js";
import { paintGround } from "./ground.js";
import { Land } from "./land.js";
import { paintScenery } from "./scenery.js";

const CHUNK_PIXELS = 384;
const MAX_CHUNKS = 160;
// Peaks and soft edges reach this many tiles beyond their own.
const OVERHANG = 5;
const DUSK = "#9aa3b8";

// Shared by every map on the page: a grid of 20 views paints its terrain once.
const terrains = new Map();
const chunks = new Map();

export function terrainOf(start) {
  const { rows } = start.scenario.map;
  const key = rows.join("\n");
  if (!terrains.has(key))
    terrains.set(key, { id: terrains.size, land: new Land(rows, start.terrain) });
  return terrains.get(key);
}

function paintChunk(land, span, column, row, dark) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: CHUNK_PIXELS,
    height: CHUNK_PIXELS,
  });
  const ctx = canvas.getContext("2d");
  const [x, y] = [column * span, row * span];
  ctx.scale(CHUNK_PIXELS / span, CHUNK_PIXELS / span);
  ctx.translate(-x, -y);
  ctx.lineCap = ctx.lineJoin = "round";
  ctx.rect(0, 0, land.width, land.height);
  ctx.clip();
  const box = {
    left: x - OVERHANG,
    top: y - OVERHANG,
    right: x + span + OVERHANG,
    bottom: y + span + OVERHANG,
  };
  paintGround(ctx, land, box);
  paintScenery(ctx, land, box);
  if (dark) {
    ctx.globalCompositeOperation = "multiply";
    block(ctx, DUSK, x, y, span, span);
  }
  return canvas;
}

function chunkAt({ id, land }, span, column, row, dark) {
  const key = [id, span, column, row, dark].join();
  const chunk = chunks.get(key) ?? paintChunk(land, span, column, row, dark);
  chunks.delete(key);
  chunks.set(key, chunk);
  if (chunks.size > MAX_CHUNKS) chunks.delete(chunks.keys().next().value);
  return chunk;
}

export function drawTerrain(ctx, terrain, camera, ratio, dark) {
  const { land } = terrain;
  // Tiles along a chunk's side: the most that still gives a chunk pixel for each on screen.
  const span = Math.max(
    3,
    3 * 2 ** Math.floor(Math.log2(CHUNK_PIXELS / 3 / (camera.scale * ratio))),
  );
  const [left, top] = camera.toWorld(0, 0);
  const [right, bottom] = camera.toWorld(camera.width, camera.height);
  // Whole device pixels, or seams would show between chunks.
  const corner = (column, row) =>
    camera.toScreen(column * span, row * span).map((value) => Math.round(value * ratio) / ratio);
  for (
    let row = Math.max(0, Math.floor(top / span));
    row * span < Math.min(bottom, land.height);
    row++
  ) {
    for (
      let column = Math.max(0, Math.floor(left / span));
      column * span < Math.min(right, land.width);
      column++
    ) {
      const [[x, y], [toX, toY]] = [corner(column, row), corner(column + 1, row + 1)];
      ctx.drawImage(chunkAt(terrain, span, column, row, dark), x, y, toX - x, toY - y);
    }
  }
}

/** Where the terrain is only scenery, its mirror image fills the stage to the left and right. */
export function drawMirrored(ctx, terrain, camera, ratio, dark) {
  for (const column of [0, terrain.land.width]) {
    const edge = Math.round(camera.toScreen(column, 0)[0] * ratio) / ratio;
    if (edge <= 0 || edge >= camera.width) continue;
    ctx.save();
    ctx.transform(-1, 0, 0, 1, 2 * edge, 0);
    drawTerrain(ctx, terrain, camera, ratio, dark);
    ctx.restore();
  }
}
