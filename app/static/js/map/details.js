// The card that says what is under the pointer.
import { fill, h } from "../dom.js";
import { isStationary } from "../episode/town.js";
import { factsOf, kindOf, placeAt, whereIs } from "../episode/wording.js";

function aboutThing(episode, thing) {
  return [
    h("p", {}, h("strong", {}, thing.id), " ", h("span", { class: "muted" }, kindOf(thing))),
    factsOf(thing).map((fact) => h("p", {}, fact)),
    h("p", { class: "muted" }, whereIs(episode, thing)),
  ];
}

function aboutTile({ start, viewer, lookouts }, x, y) {
  const { map } = start.scenario;
  const sign = map?.rows[y]?.[x];
  if (!map) return `(${x}, ${y})`;
  if (!sign) return null;
  const seen =
    !viewer ||
    isStationary({ start }) ||
    lookouts.some((from) => Math.hypot(from.x - x, from.y - y) <= from.radius);
  const parts = [placeAt(map, x, y), seen ? start.terrain[sign] : "never seen", `(${x}, ${y})`];
  return parts.filter(Boolean).join(" · ");
}

export class Details {
  element = h("div", { class: "map-details", hidden: true, "aria-hidden": "true" });

  /** `pointer` is a point on the canvas, or null. */
  update(pointer, { episode, markers, camera }) {
    const marker = pointer && markers.at(...pointer);
    const tile = pointer && camera.toWorld(...pointer).map(Math.floor);
    const content = marker
      ? aboutThing(episode, marker.thing)
      : tile && aboutTile(episode, ...tile);
    const { element } = this;
    element.hidden = !content;
    if (!content) return;
    fill(element, content);
    const [x, y] = marker
      ? [marker.x + marker.radius + 8, marker.y - marker.radius]
      : [8, Infinity];
    const flipped = marker && x + element.offsetWidth > camera.width;
    element.style.left = `${Math.max(8, flipped ? x - element.offsetWidth - 2 * marker.radius - 16 : x)}px`;
    element.style.top = `${Math.max(8, Math.min(y, camera.height - element.offsetHeight - 8))}px`;
  }
}
