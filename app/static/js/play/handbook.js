// The briefing's text, set out for reading, and the recipes and items that it lists.
// It knows the wording of engine/world/briefing_text.py, and a test holds the two together.
import { h } from "../dom.js";

const RECIPE = /^- \d+ (\S+) from ([^;]+)(?:; needs (.+))?$/;
// A seat's own part and the goal come first: they are what a player looks for.
const FIRST = ["Task", "Your seat", "Goal"];
const GOAL = "Goal: meet all of these";

const isBullet = (line) => line.startsWith("- ");

function recipeOf(line) {
  const [, item, inputs, needs = ""] = RECIPE.exec(line) ?? [];
  if (!item) return [];
  const uses = inputs.split(", ").map((input) => input.split(" "));
  return { item, uses: new Map(uses.map(([n, name]) => [name, Number(n)])), needs, inputs };
}

export class Handbook {
  #sections;
  #facts;

  constructor(text) {
    this.#sections = `How the world works\n${text}`.split("\n\n## ").map((part) => {
      const [title, ...lines] = part.split("\n");
      return { title, lines };
    });
    // The story before these sections, and the brief after them, can have headings of their own.
    const at = (wanted) => this.#sections.findIndex(({ title }) => title === wanted);
    this.#facts = this.#sections.slice(at(GOAL), at("Your seat"));
    this.goal = this.#lines(GOAL);
    this.recipes = this.#lines("Recipes").flatMap(recipeOf);
  }

  /** What an item is good for, in the briefing's words, or "". */
  about(item) {
    const opening = `- ${item}: `;
    const line = this.#lines("Items").find((each) => each.startsWith(opening));
    return line?.slice(opening.length) ?? "";
  }

  /** Such an item has its slot named first. */
  isEquippable(item) {
    return /^(?!warm\b)[a-z]+(?:[,;]|$)/.test(this.about(item));
  }

  isUsable(item) {
    return /\b(feeds|heals|revives) \d/.test(this.about(item));
  }

  /** The ids that the briefing gives. Of a numbered run it gives only the ends. */
  get things() {
    const names = (line) =>
      line
        .slice(2)
        .split(/, (?:at |place unknown)/)[0]
        .split(/, | to /);
    return this.#lines("Things").flatMap(names);
  }

  elements() {
    const rank = ({ title }) => {
      const index = FIRST.findIndex((first) => title.startsWith(first));
      return index < 0 ? FIRST.length : index;
    };
    const lineElement = (line) =>
      h("p", { class: isBullet(line) ? "literal bullet" : "literal" }, line.replace(/^- /, ""));
    return this.#sections
      .toSorted((a, b) => rank(a) - rank(b))
      .map(({ title, lines }) =>
        h("section", {}, h("h3", { class: "eyebrow" }, title), lines.map(lineElement)),
      );
  }

  #lines(title) {
    return this.#facts.find((section) => section.title === title)?.lines ?? [];
  }
}
