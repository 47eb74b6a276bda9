// The seat itself with its bag, and what is around it: all that can be picked without the map.
import { fill, h } from "../dom.js";
import { isStationary } from "../episode/town.js";
import { factsOf, kindOf } from "../episode/wording.js";
import { words } from "../format.js";
import { iconElement } from "../icons.js";
import { tokenElement } from "../looks.js";
import { SeatCard } from "../panes/seat-card.js";

const COMPASS = ["E", "SE", "S", "SW", "W", "NW", "N", "NE"];

const apart = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

function bearing(from, to) {
  const eighths = Math.round(Math.atan2(to.y - from.y, to.x - from.x) / (Math.PI / 4));
  return apart(from, to) ? `${Math.round(apart(from, to))} ${COMPASS.at(eighths)}` : "here";
}

/** `picked` is one of {thing}, {item} and {place}, each a name, or a {clue}. */
function row(picked, mark, name, note, aside) {
  return h(
    "button",
    { type: "button", class: "pick", "aria-haspopup": "menu", "data-pick": JSON.stringify(picked) },
    mark,
    h("span", { class: "pick-name" }, name, note && h("span", { class: "hint" }, ` ${note}`)),
    h("span", { class: "hint pick-aside" }, aside),
  );
}

function group(title, rows, empty) {
  if (!rows.length && !empty) return null;
  const body = rows.length ? rows : h("p", { class: "hint" }, empty);
  return h(
    "div",
    { role: "group", "aria-label": title },
    h("h2", { class: "eyebrow" }, title),
    body,
  );
}

class PickList {
  #host;

  constructor(host, onpick) {
    this.#host = host;
    host.addEventListener("click", ({ target }) => {
      const button = target.closest(".pick");
      const box = button?.getBoundingClientRect();
      if (button) onpick(JSON.parse(button.dataset.pick), box.right, box.top);
    });
    host.addEventListener("keydown", (event) => {
      const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!by) return;
      event.preventDefault();
      this.#rows[this.#rows.indexOf(document.activeElement) + by]?.focus();
    });
  }

  focus() {
    this.#rows[0]?.focus();
  }

  /** The focus stays on the same row, or in the list if that row has gone. */
  show(...children) {
    const was = this.#host.contains(document.activeElement) && document.activeElement.dataset.pick;
    fill(this.#host, children);
    if (was) (this.#rows.find(({ dataset }) => dataset.pick === was) ?? this.#rows[0])?.focus();
  }

  get #rows() {
    return [...this.#host.querySelectorAll(".pick")];
  }
}

export class OwnPane extends PickList {
  #card;

  update(picture) {
    const { skills, bag, gear, clues } = picture.me;
    this.#card ??= new SeatCard(picture, picture.viewer);
    this.#card.update(picture, false);
    if (isStationary(picture)) return this.show(h("ul", {}, this.#card.element));
    const levels = Object.entries(skills).map(([skill, level]) => `${words(skill)} ${level}`);
    const fact = (name, text) => text && h("p", {}, h("span", { class: "muted" }, name), " ", text);
    const items = Object.entries(bag).map(([item, amount]) =>
      row({ item }, iconElement("item", item), words(item), "", `×${amount}`),
    );
    this.show(
      h("ul", {}, this.#card.element),
      h(
        "div",
        {},
        fact("Skills", levels.join(", ") || "none"),
      ),
      group("You know", clues.map((clue) => row({ clue }, null, clue, "", "Tell the team…"))),
      group("Bag", items, "It is empty."),
      group("Equipped", Object.values(gear).map((item) => row({ item }, iconElement("item", item), words(item), "", ""))),
    );
  }
}

export class AroundPane extends PickList {
  update(picture) {
    const { me, looks } = picture;
    const nearestFirst = (a, b) => apart(me, a) - apart(me, b);
    const things = [...picture.things.values()].filter((thing) => thing !== me).sort(nearestFirst);
    const rowOf = (thing) => {
      const { id, kind, type } = thing;
      const mark = kind === "seat" ? tokenElement(looks.get(id)) : iconElement(kind, type);
      return row(
        { thing: id },
        mark,
        id,
        factsOf(thing).join(", ") || kindOf(thing),
        bearing(me, thing),
      );
    };
    const places = Object.entries(picture.start.scenario.map.places)
      .sort(([, a], [, b]) => nearestFirst(a, b))
      .map(([place, at]) =>
        row({ place }, null, place, "", place === picture.now.place ? "here" : bearing(me, at)),
      );
    this.show(
      group("In sight", things.filter(({ id }) => picture.inSight(id)).map(rowOf), "Nothing."),
      group("Last seen", things.filter(({ id }) => !picture.inSight(id)).map(rowOf)),
      group("Places", places),
    );
  }
}
