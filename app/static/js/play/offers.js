// The actions that fit a thing, a tile or an item. One with `asks` opens the form, filled in so far.
import { words } from "../format.js";

// A place's name is drawn up to this many tiles outside it.
const NAME_REACH = 4;
const VERBS = {
  lever: "Pull",
  plate: "Stand on",
  gate: "Open",
  chest: "Open",
  portal: "Enter",
  sign: "Read",
  pile: "Pick up",
};

const call = (label, tool, args = {}, note = "") => ({ label, tool, args, note });
const ask = (label, tool, args = {}) => ({ label: `${label}…`, tool, args, asks: true });
const walk = (target) => call(`Walk to ${target}`, "move_character", { target });
const report = (label, message) =>
  call(label, "chat", { message }, "Scripted teammates need these exact words.");
const walkToTile = ({ x, y }) => call(`Walk to (${x}, ${y})`, "move_character", { x, y });
const craft = ({ item, inputs, needs }) =>
  call(
    `Craft ${words(item)}`,
    "craft_item",
    { item },
    words([inputs, needs].filter(Boolean).join(" · ")),
  );

export class Offers {
  #picture;
  #handbook;

  constructor(picture, handbook) {
    [this.#picture, this.#handbook] = [picture, handbook];
  }

  forTile(x, y) {
    const isNear = ([, at]) => Math.hypot(at.x - x, at.y - y) <= at.radius + NAME_REACH;
    const near = Object.entries(this.#picture.start.scenario.map.places).filter(isNear);
    return [walkToTile({ x, y }), ...near.map(([name]) => walk(name))];
  }

  forClue(message) {
    return [report("Tell the team", message)];
  }

  forPlace(name) {
    return [walk(name)];
  }

  forThing(thing) {
    const { id, kind, x, y } = thing;
    if (id === this.#picture.viewer) return this.#forSelf();
    if (thing.ruined) return [walkToTile(thing)];
    const tell = kind === "seat" && ask(`Tell ${id}`, "chat", { to: id });
    // What can move is named only while it is in sight.
    if (["seat", "monster"].includes(kind) && !this.#picture.inSight(id))
      return [walkToTile(thing), tell];
    const where = report("Tell the team where it is", `${id} is at (${x}, ${y}).`);
    return [...this.#uses(thing), walk(id), kind === "seat" ? tell : where];
  }

  forItem(item) {
    const [name, held] = [words(item), this.#held[item]];
    const equips = this.#handbook.isEquippable(item) && !this.#worn.includes(item);
    const isUsable = this.#handbook.isUsable(item);
    const mates = [...this.#picture.things.values()].filter(
      ({ kind, id }) => kind === "seat" && id !== this.#picture.viewer && this.#picture.inSight(id),
    );
    return [
      equips && call(`Equip ${name}`, "equip_item", { item }),
      isUsable && call(`Use ${name}`, "use_item", { item }),
      isUsable && mates.length && ask("Use on a teammate", "use_item", { item }),
      ...this.#craftable.filter(({ uses }) => uses.has(item)).map(craft),
      ...mates.map(({ id: to }) =>
        call(`Give ${held} to ${to}`, "transfer_items", { to, item, count: held }),
      ),
      ask("Give", "transfer_items", { item }),
    ];
  }

  get #worn() {
    return Object.values(this.#picture.me.gear);
  }

  /** What is worn can be given or used up, like what is in the bag. */
  get #held() {
    const held = { ...this.#picture.me.bag };
    for (const item of this.#worn) held[item] = (held[item] ?? 0) + 1;
    return held;
  }

  get #craftable() {
    const inBag = ([item, amount]) => this.#held[item] >= amount;
    const isSkilled = (need) => {
      const [, skill, level] = /^(\S+) (\d+)$/.exec(need) ?? [];
      return !skill || (this.#picture.me.skills[skill] ?? 0) >= Number(level);
    };
    return this.#handbook.recipes.filter(
      ({ uses, needs }) => [...uses].every(inBag) && needs.split(", ").every(isSkilled),
    );
  }

  #forSelf() {
    return [
      ...this.#craftable.map(craft),
      ask("Craft", "craft_item"),
      call("Wait", "sleep"),
      call("Retire…", "complete"),
    ];
  }

  #uses({ id, kind, type, hp, stage, stages, stock, open, pulled }) {
    const target = { target: id };
    // What is only remembered may have changed since.
    if (this.#picture.inSight(id) && (stock === 0 || open || pulled)) return [];
    switch (kind) {
      case "seat":
        return this.#forTeammate(id);
      case "node":
        return [call(`Harvest ${id}`, "harvest_resource", target)];
      case "monster":
        return [hp > 0 && call(`Attack ${id}`, "attack_entity", target)];
      case "merchant":
        return [
          ask("Buy", "trade_item", { merchant: id, side: "buy" }),
          ask("Sell", "trade_item", { merchant: id, side: "sell" }),
        ];
      case "site":
        return [
          stage < stages
            ? call(`Build ${id}`, "build_structure", { site: id })
            : ask("Craft", "craft_item"),
        ];
      case "station": {
        const here = this.#craftable.filter(({ needs }) => needs.split(", ").includes(type));
        return [...here.map(craft), ask("Craft", "craft_item")];
      }
      default:
        return [
          call(`${VERBS[kind] ?? "Interact with"} ${id}`, "interact", target),
          VERBS[kind] === "Open" && ask("Open with a password", "interact", target),
        ];
    }
  }

  #forTeammate(to) {
    const bag = Object.entries(this.#held);
    return [
      ...bag.map(([item, count]) =>
        call(`Give ${count} ${words(item)}`, "transfer_items", { to, item, count }),
      ),
      bag.some(([, count]) => count > 1) && ask("Give fewer", "transfer_items", { to }),
      ...bag
        .filter(([item]) => this.#handbook.isUsable(item))
        .map(([item]) => call(`Use ${words(item)} on ${to}`, "use_item", { item, target: to })),
    ];
  }
}
