// Things and turns in words, for the map's details, its text twin and the panes.
import { itemList, words } from "../format.js";

const health = ({ hp, max_hp }) =>
  hp == null ? "health unknown" : `health ${hp}${max_hp == null ? "" : `/${max_hp}`}`;

const FACTS = {
  seat: (seat) => [
    seat.hp === 0 ? "knocked out" : health(seat),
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
  if (!isPlaced({ x, y })) return "at an unknown place";
  const place = placeAt(episode.start.scenario.map, x, y);
  return `${episode.inSight(id) ? "at" : "last seen at"} (${x}, ${y})${place ? ` in ${place}` : ""}`;
}

// A refused call can hold any JSON at all.
const plain = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? "?"));
const amount = ({ count, item }) =>
  `${count == null ? "" : `${plain(count)} `}${words(plain(item))}`;

const CALLS = {
  move_character: (a) => `go to ${a.target ? plain(a.target) : `(${plain(a.x)}, ${plain(a.y)})`}`,
  harvest_resource: (a) => `harvest ${plain(a.target)}`,
  attack_entity: (a) => `attack ${plain(a.target)}`,
  craft_item: (a) => `craft ${amount(a)}`,
  transfer_items: (a) => `give ${amount(a)} to ${plain(a.to)}`,
  equip_item: (a) => `equip ${amount(a)}`,
  use_item: (a) => `use ${amount(a)}${a.target ? ` on ${plain(a.target)}` : ""}`,
  trade_item: (a) => `${plain(a.side)} ${amount(a)}`,
  build_structure: (a) => `build ${plain(a.site)}`,
  interact: (a) => `interact with ${plain(a.target)}`,
  chat: (a) => `tell ${a.to ? plain(a.to) : "the team"}`,
  post_note: (a) => `${a.text ? "post" : "take down"} the note ${plain(a.title)}`,
  complete: () => "retire",
};

function foreignCall({ tool, args }) {
  const given = Object.entries(args).map(([name, value]) => `${name}=${plain(value)}`);
  return [words(tool), given.join(", ")].join(" ").trim();
}

/** What a seat tried in a turn, in a few words. */
export function callOf(turn) {
  if (turn.kind === "lost_turn") return "no usable call";
  // Another engine's tools take other arguments, even where they have the same names.
  if (turn.outcome === "unknown" && !turn.message) return foreignCall(turn);
  if (turn.outcome === "unknown") return CALLS.chat(turn.message);
  return Object.hasOwn(CALLS, turn.tool) ? CALLS[turn.tool](turn.args) : words(turn.tool);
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
