// The fields of one call, built from the tools' schemas. It goes inside a form of the page's own.
import { fill, h, setText } from "../dom.js";
import { words } from "../format.js";

const KINDS = {
  harvest_resource: ["node"],
  attack_entity: ["monster"],
  use_item: ["seat"],
  trade_item: ["merchant"],
  build_structure: ["site"],
  interact: ["lever", "plate", "gate", "chest", "portal", "sign", "pile"],
};

/** The names that an argument may well take. Any other can be typed. */
function namesFor(
  tool,
  argument,
  { things, seats, places, bag, recipes, items = [], listed = [] },
) {
  if (argument === "to") return seats;
  if (argument === "item" && tool === "craft_item") return recipes;
  if (argument === "item") return tool === "trade_item" ? [...bag, ...items] : bag;
  if (!["target", "merchant", "site"].includes(argument)) return [];
  const fitting = things.filter(({ kind }) => KINDS[tool]?.includes(kind) ?? true);
  const ids = fitting.map(({ id }) => id);
  if (tool === "use_item") return ids;
  return tool === "move_character" ? [...places, ...ids, ...listed] : [...ids, ...listed];
}

export class ToolForm {
  #tools;
  #known;
  #choice;
  #about = h("p", { class: "hint" });
  #fields = h("div", { class: "tool-fields" });

  /** `known()` gives `things`, and names: `seats`, `places`, `bag`, `recipes`, `items`, `listed`. */
  constructor(host, tools, known) {
    [this.#tools, this.#known] = [tools, known];
    this.#choice = h(
      "select",
      { id: "tool", onchange: () => this.#show({}) },
      tools.map(({ name }) => h("option", { value: name }, words(name))),
    );
    host.classList.add("tool-form");
    const label = h("label", { for: "tool" }, "Tool");
    fill(host, h("div", { class: "tool-field" }, label, this.#choice, this.#about), this.#fields);
  }

  /** Shows a call to edit. One of an unknown tool leaves the tool as it was. */
  set({ tool, args = {} } = {}) {
    const isKnown = this.#tools.some(({ name }) => name === tool);
    if (isKnown) this.#choice.value = tool;
    this.#show(isKnown ? args : {});
  }

  /** Goes to the first field that is empty, or with `atTool` to the choice of tool. */
  focus(atTool) {
    const empty = this.#inputs.filter(({ value }) => !value);
    ((!atTool && (empty.find(({ required }) => required) ?? empty[0])) || this.#choice).focus();
  }

  get call() {
    const given = this.#inputs.filter(({ value }) => value.trim());
    const valueOf = ({ type, value }) => (type === "number" ? Number(value) : value.trim());
    const args = given.map((input) => [input.dataset.argument, valueOf(input)]);
    return { tool: this.#choice.value, args: Object.fromEntries(args) };
  }

  get #inputs() {
    return [...this.#fields.querySelectorAll("[data-argument]")];
  }

  #show(args) {
    const tool = this.#tools.find(({ name }) => name === this.#choice.value);
    const { properties, required } = tool.parameters;
    setText(this.#about, tool.description.replaceAll("`", ""));
    const fields = Object.entries(properties).map(([name, schema]) => {
      const id = `argument-${name}`;
      const common = { id, "data-argument": name, required: required.includes(name) };
      const options = (names) => [...new Set(names)].map((value) => h("option", { value }, value));
      const type = schema.type === "integer" ? "number" : "text";
      const input = schema.enum
        ? h("select", common, options(schema.enum))
        : h("input", { ...common, type, list: `${id}-names`, spellcheck: "false" });
      if (["string", "number"].includes(typeof args[name])) input.value = args[name];
      return h(
        "div",
        { class: "tool-field", "data-type": type },
        h(
          "label",
          { for: id },
          name,
          !common.required && h("span", { class: "muted" }, " (optional)"),
        ),
        input,
        h("datalist", { id: `${id}-names` }, options(namesFor(tool.name, name, this.#known()))),
        schema.description && h("p", { class: "hint" }, schema.description),
      );
    });
    fill(this.#fields, fields);
  }
}
