// @ts-check
// The things of a stationary task: workshops and pools, tents and posts, and benches.
import { words } from "../format.js";

/** @import {Episode, Thing} from "./channel.js" */

/** @param {{start: Episode["start"]}} episode */
export const isStationary = ({ start }) => Boolean(start.scenario.task?.stationary);

/** Whether a thing's one final choice has been made. @param {Thing} thing */
export const isCommitted = ({ choice, made }) => Boolean(choice || made);

/** @param {Thing} post */
export function stateOfPost({ open, taken_by: takers }) {
  if (!open) return takers.length ? "wasted" : "closed";
  return takers.length > 1 ? "doubled" : takers.length ? "filled" : "empty";
}

/** @param {Episode} episode @param {string} seat */
export const ownedBy = ({ things }, seat) =>
  [...things.values()].filter(({ owner }) => owner === seat);

/**
 * Whether an item is a part that goes down the chain of benches, and not stock.
 * @param {Episode} episode @param {string} item
 */
export const isPart = ({ things }, item) =>
  [...things.values()].some(
    ({ made, recipes = [] }) =>
      made === item || recipes.some((/** @type {{uses: string[]}} */ { uses }) => uses[0] === item),
  );

const POSTS = {
  closed: "closed",
  wasted: "closed, and wasted on",
  empty: "open and empty",
  filled: "filled by",
  doubled: "doubled by",
};

/** @param {Thing} thing */
const commitFacts = ({ owner, choice }) => [
  `owned by ${owner}`,
  choice ? `committed to ${choice}` : "not committed",
];

/** @type {Record<string, (thing: Thing) => (string | false)[]>} */
export const TOWN_FACTS = {
  workshop: commitFacts,
  tent: commitFacts,
  pool: ({ ends, digits, flow }) => [
    flow,
    ends.map((/** @type {string} */ end) => `${end} gives ${digits[end] ?? "no digit"}`).join(", "),
  ],
  post: (post) => [`${POSTS[stateOfPost(post)]} ${post.taken_by.join(" and ")}`.trim()],
  bench: ({ owner, changed, made, dead_end: isDeadEnd }) => [
    `owned by ${owner}`,
    changed && `its ${changed} changed`,
    made ? `made ${words(made)}${isDeadEnd ? ", a dead end" : ""}` : "not used",
  ],
};

/** How far a seat is with its own things, in a few words. @param {Episode} episode @param {string} seat */
export function commitsOf(episode, seat) {
  const things = ownedBy(episode, seat);
  const [first] = things;
  if (!first) return "";
  if (first.kind === "tent" && things.length === 1)
    return first.choice ? `took ${first.choice}` : "no post yet";
  const done = `${things.filter(isCommitted).length} of ${things.length}`;
  return `${done} ${first.kind === "bench" ? "benches used" : "committed"}`;
}
