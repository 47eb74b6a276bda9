// Where each thing's marker goes on screen. Markers that would overlap are fanned out.
import { isStationary } from "../episode/town.js";
import { isPlaced } from "../episode/wording.js";
import { townMarkers } from "./town.js";

const GOLDEN_ANGLE = 2.39996;
const SETTLE_MS = 90;
// Past this many, fanning out would cost more than a frame, and could not make room anyway.
const MAX_FANNED = 200;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function pushApart(movable, fixed, gap) {
  if (movable.length + fixed.length > MAX_FANNED) return;
  const all = [...movable, ...fixed];
  for (let pass = 0, crowded = true; crowded && pass < 24; pass++) {
    crowded = false;
    movable.forEach((a, i) => {
      for (let j = i + 1; j < all.length; j++) {
        const b = all[j];
        const [dx, dy] = [a.x - b.x, a.y - b.y];
        const overlap = a.reach + b.reach + gap - Math.sqrt(dx * dx + dy * dy);
        if (overlap < 0.3) continue;
        crowded = true;
        const angle = dx || dy ? Math.atan2(dy, dx) : (i + j) * GOLDEN_ANGLE;
        const [pushX, pushY] = [(Math.cos(angle) * overlap) / 2, (Math.sin(angle) * overlap) / 2];
        [a.x, a.y] = [a.x + pushX, a.y + pushY];
        if (j < movable.length) [b.x, b.y] = [b.x - pushX, b.y - pushY];
      }
    });
  }
}

/** What is remembered on a tile that is in plain sight has evidently moved on. */
const isSeenToBeGone = ({ x, y }, eye) => eye && Math.hypot(eye.x - x, eye.y - y) <= eye.radius;

export class Markers {
  /** Things first and then seats, which is the order to draw them in. */
  all = [];
  #shifts = new Map();

  /** Lays the markers out, and says whether any is still sliding to its place. */
  arrange({ episode, camera, motion, now, elapsed, small }) {
    if (isStationary(episode)) {
      this.all = townMarkers({ episode, camera, small });
      return false;
    }
    // From far off, pieces of the full size would bury the land.
    const least = clamp(camera.scale * 2.4, 8, 13);
    const seatRadius = small
      ? clamp(camera.scale * 0.8, 7, 12)
      : clamp(camera.scale * 0.7, least, 24);
    const [things, seats] = [[], []];
    for (const thing of episode.things.values()) {
      if (!isPlaced(thing)) continue;
      if (thing.kind === "pile" && !Object.keys(thing.items ?? {}).length) continue;
      const route = motion.route(thing.id, now);
      const [tileX, tileY] = route?.[0] ?? [thing.x, thing.y];
      const [x, y] = camera.toScreen(tileX + 0.5, tileY + 0.5);
      if (x < -60 || y < -60 || x > camera.width + 60 || y > camera.height + 60) continue;
      const isSeat = thing.kind === "seat";
      const radius = Math.round(
        seatRadius * (isSeat ? 1 : thing.boss || thing.kind === "site" ? 1.25 : 0.88),
      );
      const remembered = !episode.inSight(thing.id);
      if (remembered && !route && isSeenToBeGone(thing, episode.lookouts.at(-1))) continue;
      // A plaque's corners stick out further than a token's rim.
      const reach = isSeat ? radius : radius * 1.2;
      (isSeat ? seats : things).push({
        thing,
        x,
        y,
        foot: [x, y],
        radius,
        reach,
        route,
        remembered,
      });
    }
    pushApart(things, [], small ? 0 : 2);
    pushApart(
      seats.filter(({ route }) => !route),
      things,
      small ? 1 : 7,
    );
    // Walkers pass through a crowd without stirring it, and make room only for each other.
    pushApart(
      seats.filter(({ route }) => route),
      [],
      2,
    );
    this.all = [...things, ...seats.sort((a, b) => a.y - b.y)];
    return this.#slide(1 - Math.exp(-elapsed / SETTLE_MS));
  }

  find(id) {
    return this.all.find(({ thing }) => thing.id === id);
  }

  at(x, y) {
    return this.all.findLast(
      (marker) => Math.hypot(marker.x - x, marker.y - y) <= marker.radius + 3,
    );
  }

  #slide(share) {
    let sliding = false;
    const shifts = new Map();
    for (const marker of this.all) {
      const wanted = [marker.x - marker.foot[0], marker.y - marker.foot[1]];
      const was = this.#shifts.get(marker.thing.id) ?? wanted;
      const far = Math.hypot(wanted[0] - was[0], wanted[1] - was[1]) * (1 - share) > 0.4;
      const shift = far ? was.map((value, axis) => value + (wanted[axis] - value) * share) : wanted;
      [marker.x, marker.y] = [marker.foot[0] + shift[0], marker.foot[1] + shift[1]];
      shifts.set(marker.thing.id, shift);
      sliding ||= far;
    }
    this.#shifts = shifts;
    return sliding;
  }
}
