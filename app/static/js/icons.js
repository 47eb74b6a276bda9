// Finds the icon for a name, and makes it an element.
import { PATHS } from "../vendor/game-icons/paths.js";
import { FALLBACKS, NAMES } from "./icon-names.js";
import { VOCABULARY } from "./icon-words.js";

const SVG = "http://www.w3.org/2000/svg";

// Users choose names, and `constructor` is one that every object seems to hold.
const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

// Shorter parts turn up by chance: a `score` is no ore.
const SHORTEST_PART = 4;

const byWord = (group) =>
  new Map(
    Object.entries(group).flatMap(([icon, words]) => words.split(/\s+/).map((w) => [w, icon])),
  );
const GROUPS = new Map(
  Object.entries(VOCABULARY).map(([kind, groups]) => [kind, groups.map(byWord)]),
);

/** The most telling first: the last word, or the last before "of" (`key_of_stars`). */
function wordsOf(name) {
  const words = name.match(/\p{L}+/gu) ?? [];
  const end = words.includes("of") ? words.indexOf("of") : words.length;
  return [...words.slice(0, end).reverse(), ...words.slice(end + 1).reverse()];
}

/** The word, and each singular that it might be the plural of. */
const forms = (word) => [
  word,
  word.replace(/s$/, ""),
  word.replace(/(s|x|ch|sh|o)es$/, "$1"),
  word.replace(/ies$/, "y"),
  word.replace(/ves$/, "f"),
  word.replace(/ves$/, "fe"),
  word.replace(/men$/, "man"),
];

/** What a compound such as `sandworm` may end or begin with, the longest first. */
const cuts = (word) =>
  Array.from({ length: Math.max(0, word.length - SHORTEST_PART - 1) }, (_, i) => i + 2);
const endings = (word) => cuts(word).flatMap((cut) => forms(word.slice(cut)));
const beginnings = (word) => cuts(word).map((cut) => word.slice(0, -cut));

function byWords(kind, name) {
  const words = wordsOf(name);
  for (const readings of [forms, endings, beginnings]) {
    const tries = words.flatMap(readings);
    for (const group of GROUPS.get(kind) ?? []) {
      const known = tries.find((word) => group.has(word));
      if (known) return group.get(known);
    }
  }
}

// The map asks for every piece's icon in every frame.
const found = new Map();

export function iconName(kind, name = "") {
  const key = `${kind} ${name}`;
  if (!found.has(key)) {
    const lower = name.toLowerCase();
    const icon = own(own(NAMES, kind), lower.replaceAll("-", "_")) ?? byWords(kind, lower);
    found.set(key, icon ?? own(FALLBACKS, kind) ?? FALLBACKS.other);
  }
  return found.get(key);
}

export const iconPath = (icon) => PATHS[icon];

export function iconElement(kind, name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 512 512");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  const path = svg.appendChild(document.createElementNS(SVG, "path"));
  path.setAttribute("d", iconPath(iconName(kind, name)));
  return svg;
}
