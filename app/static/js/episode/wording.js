// Things and turns in words, for the map's details, its text twin and the panes.
import { itemList, plural, words } from "../format.js";
import { callTemplate } from "../page-data.js";
import { TOWN_FACTS, isStationary } from "./town.js";

const health = ({ hp, max_hp }) =>
  hp == null ? "health unknown" : `health ${hp}${max_hp == null ? "" : `/${max_hp}`}`;

const FACTS = {
  ...TOWN_FACTS,
  seat: (seat) => [
    // Only in a stationary task does a seat see nothing, and there nobody is hurt.
    seat.sight !== 0 && (seat.hp === 0 ? "knocked out" : health(seat)),
    seat.allowance != null && `${plural(seat.allowance, "byte")} left`,
    seat.retired && "retired",
    seat.food != null && `food ${seat.food}`,
    seat.warmth != null && `warmth ${seat.warmth}`,
    itemList(seat.bag) && `carries ${itemList(seat.bag)}`,
  ],
  node: ({ stock }) => [
    stock ? `${stock} ${stock === 1 ? "harvest" : "harvests"} left` : "depleted",
  ],
  monster: (monster) => [monster.boss && "boss", monster.hp ? health(monster) : "defeated"],
  site: ({ stage, stages, needs, work }) =>
    stage === stages
      ? ["built"]
      : [
          `${stage} of ${stages} stages built`,
          itemList(needs) && `needs ${itemList(needs)}`,
          work > 0 && `${work} work to do`,
        ],
  merchant: ({ stock }) => [itemList(stock) && `in stock: ${itemList(stock)}`],
  gate: ({ open }) => [open ? "open" : "shut"],
  lever: ({ pulled }) => [pulled ? "pulled" : "not pulled"],
  plate: ({ held }) => [held ? "held" : "not held"],
  chest: ({ open, items }) => [
    open ? "open" : "shut",
    itemList(items) && `holds ${itemList(items)}`,
  ],
  pile: ({ items }) => [itemList(items) || "empty"],
};

export function factsOf(thing) {
  if (thing.ruined) return ["ruined for good"];
  return (FACTS[thing.kind]?.(thing) ?? []).filter(Boolean);
}

export function kindOf({ kind, type }) {
  return kind === "seat" ? words(type) : kind === "node" ? "resource" : kind;
}

/** An imported episode may not say where a seat is. */
export const isPlaced = ({ x, y }) => x != null && y != null;

export function placeAt(map, x, y) {
  const holds = ([, place]) => Math.hypot(place.x - x, place.y - y) <= place.radius;
  return Object.entries(map?.places ?? {}).find(holds)?.[0];
}

export function whereIs(episode, { id, x, y }) {
  if (isStationary(episode)) return "";
  if (!isPlaced({ x, y })) return "at an unknown place";
  const place = placeAt(episode.start.scenario.map, x, y);
  return `${episode.inSight(id) ? "at" : "last seen at"} (${x}, ${y})${place ? ` in ${place}` : ""}`;
}

// A refused call can hold any JSON at all.
const plain = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? "?"));

function ownCall(tool, args = {}) {
  const shown = (_, name) => (name === "item" ? words(plain(args.item)) : plain(args[name]));
  return callTemplate(tool, args)?.replace(/\{(\w+)\}/g, shown) ?? words(tool);
}

function foreignCall({ tool, args }) {
  const given = Object.entries(args).map(([name, value]) => `${name}=${plain(value)}`);
  return [words(tool), given.join(", ")].join(" ").trim();
}

/** What a seat tried in a turn, in a few words. */
export function callOf(turn) {
  if (turn.kind === "lost_turn") return "no usable call";
  // Another engine's tools take other arguments, even where they have the same names.
  if (turn.outcome === "unknown" && !turn.message) return foreignCall(turn);
  if (turn.outcome === "unknown") return ownCall("chat", turn.message);
  return ownCall(turn.tool, turn.args);
}

/** "refused", "lost turn", or null for a turn that went through. */
export function faultOf(turn) {
  if (turn.kind === "lost_turn") return "lost turn";
  return turn.outcome === "refused" ? "refused" : null;
}

/** Who fills a seat, such that no program passes for a model. */
export function agentOf({ agent, label }) {
  return agent === "model" || label.startsWith(agent) ? label : `${label} (${agent})`;
}
