// The briefing's text, set out for reading, and the recipes and items that it lists.
import { h } from "../dom.js";

const RECIPE = /^- \d+ (\S+) from ([^;]+)(?:; needs (.+))?$/;
// A seat's own part and the goal come first: they are what a player looks for.
const FIRST = ["Task", "Your seat", "Goal"];

const isBullet = (line) => line.startsWith("- ");

function recipeOf(line) {
  const [, item, inputs, needs = ""] = RECIPE.exec(line) ?? [];
  if (!item) return [];
  const uses = inputs.split(", ").map((input) => input.split(" "));
  return { item, uses: new Map(uses.map(([n, name]) => [name, Number(n)])), needs, inputs };
}

export class Handbook {
  #sections;

  constructor(text) {
    this.#sections = `How the world works\n${text}`.split("\n\n## ").map((part) => {
      const [title, ...lines] = part.split("\n");
      return { title, lines };
    });
    this.recipes = this.lines("Recipes").flatMap(recipeOf);
  }

  /** The lines of the section whose title begins so. */
  lines(title) {
    return this.#sections.find((section) => section.title.startsWith(title))?.lines ?? [];
  }

  /** What an item is good for, in the briefing's words, or "". */
  about(item) {
    const opening = `- ${item}: `;
    const line = this.lines("Items").find((each) => each.startsWith(opening));
    return line?.slice(opening.length) ?? "";
  }

  /** The ids that the briefing gives. Of a numbered run it gives only the ends. */
  get things() {
    const names = (line) =>
      line
        .slice(2)
        .split(/, (?:at |place unknown)/)[0]
        .split(/, | to /);
    return this.lines("Things").flatMap(names);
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
}
