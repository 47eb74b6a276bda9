// The map in words, for those who cannot see the canvas: what is on it, and where.
import { h, setText } from "../dom.js";
import { factsOf, kindOf, whereIs } from "../episode/wording.js";

export class Twin {
  element = h("ul", { class: "map-twin unseen", "aria-label": "What is on the map" });
  #rows = new Map();

  update(episode) {
    for (const [id, { row }] of this.#rows) {
      if (episode.things.has(id)) continue;
      row.remove();
      this.#rows.delete(id);
    }
    for (const [id, thing] of episode.things) {
      const [was, inSight] = [this.#rows.get(id), episode.inSight(id)];
      if (was?.thing === thing && was.inSight === inSight) continue;
      const row = was?.row ?? this.element.appendChild(h("li", { "data-id": id }));
      Object.assign(row.dataset, { x: thing.x, y: thing.y, inSight });
      setText(
        row,
        [`${id} (${kindOf(thing)}) ${whereIs(episode, thing)}`, ...factsOf(thing)].join("; "),
      );
      this.#rows.set(id, { row, thing, inSight });
    }
  }
}
