// What a map's rows mean to a painter: the ground under each tile, its shapes and its houses.
import { outline } from "./outlines.js";

const SOILS = new Set([
  "grass",
  "forest",
  "field",
  "sand",
  "marsh",
  "gravel",
  "snow",
  "water",
  "floor",
]);
const UNDER = { bridge: "water", mountain: "mountain" };
const NEIGHBOURS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const clamp = (value, size) => Math.max(0, Math.min(size - 1, value));

export class Land {
  #shapes = new Map();

  constructor(rows, legend) {
    this.width = rows[0].length;
    this.height = rows.length;
    this.tiles = rows.map((row) => [...row].map((sign) => legend[sign] ?? "grass"));
    this.soils = this.tiles.map((row, y) => row.map((_, x) => this.#soilUnder(x, y)));
    const count = (soil) => this.soils.flat().filter((each) => each === soil).length;
    this.desert = count("sand") > count("grass") + count("snow");
    this.houses = [];
    this.housed = new Set();
    this.each({ left: 0, top: 0, right: this.width, bottom: this.height }, (x, y, name) => {
      if (name === "wall") this.#findHouse(x, y);
    });
  }

  at(x, y) {
    return this.tiles[clamp(y, this.height)][clamp(x, this.width)];
  }

  soil(x, y) {
    return this.soils[clamp(y, this.height)][clamp(x, this.width)];
  }

  /** Visits the tiles in a box from the north, so that nearer things are painted later. */
  each({ left, top, right, bottom }, visit) {
    for (let y = Math.max(0, top); y < Math.min(this.height, bottom); y++) {
      for (let x = Math.max(0, left); x < Math.min(this.width, right); x++) {
        visit(x, y, this.tiles[y][x]);
      }
    }
  }

  shape(soil, box, roughness) {
    if (!this.#shapes.has(soil)) {
      const holds = (x, y) => this.soil(x, y) === soil;
      this.#shapes.set(soil, outline(this.width, this.height, holds, roughness));
    }
    return this.#shapes.get(soil)(box);
  }

  /** Roads, walls and thickets stand on whatever is commonest around them. */
  #soilUnder(x, y) {
    const name = this.tiles[y][x];
    if (SOILS.has(name)) return name;
    if (UNDER[name]) return UNDER[name];
    for (let reach = 1; reach <= 4; reach++) {
      const votes = new Map();
      const box = { left: x - reach, top: y - reach, right: x + reach + 1, bottom: y + reach + 1 };
      this.each(box, (_x, _y, other) => {
        if (SOILS.has(other) && other !== "water") votes.set(other, (votes.get(other) ?? 0) + 1);
      });
      if (votes.size) return [...votes].sort((a, b) => b[1] - a[1])[0][0];
    }
    return name === "thicket" ? "forest" : "grass";
  }

  /** A small, solid, free-standing block of wall is drawn as a house. */
  #findHouse(x, y) {
    const wall = (atX, atY) => this.tiles[atY]?.[atX] === "wall";
    if (wall(x - 1, y) || wall(x, y - 1)) return;
    let [width, height] = [1, 1];
    while (wall(x + width, y)) width++;
    while (wall(x, y + height)) height++;
    if (Math.min(width, height) < 2 || Math.max(width, height) > 5) return;
    const cells = [];
    this.each({ left: x, top: y, right: x + width, bottom: y + height }, (...cell) =>
      cells.push(cell),
    );
    const inside = (atX, atY) => atX >= x && atY >= y && atX < x + width && atY < y + height;
    const fits = ([atX, atY]) =>
      wall(atX, atY) &&
      NEIGHBOURS.every(([dx, dy]) => inside(atX + dx, atY + dy) || !wall(atX + dx, atY + dy));
    if (!cells.every(fits)) return;
    this.houses.push({ x, y, width, height });
    for (const [atX, atY] of cells) this.housed.add(atY * this.width + atX);
  }
}
