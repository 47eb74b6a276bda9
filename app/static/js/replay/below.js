// @ts-check
// The switch between the panels that share the room under the map with the causal graph.
import { fill, h } from "../dom.js";
import { addShortcut } from "../keys.js";
import { asked, remember } from "../url.js";

/** @typedef {{ name: string, panel: HTMLElement | null, isOffered: boolean, button: HTMLElement }} Choice */

const GRAPH = "Causal graph";

/** A panel's name in the URL. @param {string} name */
const slugOf = (name) => name.toLowerCase().replaceAll(" ", "-");

export class Below {
  #host;
  /** @type {Choice[]} */
  #choices;
  #wanted = GRAPH;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#host = host;
    // The graph is never hidden, only covered.
    this.#choices = [this.#choice(GRAPH, null)];
  }

  /** Adds a panel in first place, and shows it. @param {string} name @param {HTMLElement} panel */
  add(name, panel) {
    if (this.#choices.length === 1)
      addShortcut(["o"], "Next panel under the map", () => this.#next());
    this.#choices.unshift(this.#choice(name, panel));
    const linked = this.#choices.find((choice) => slugOf(choice.name) === asked("panel"));
    // A link that names a method and no panel is about the causal graph.
    this.#choose(linked?.name ?? (asked("method") ? GRAPH : name));
  }

  /** @param {string} name @param {boolean} isOffered */
  offer(name, isOffered) {
    const choice = this.#choices.find((each) => each.name === name);
    if (!choice || choice.isOffered === isOffered) return;
    choice.isOffered = isOffered;
    this.#choose(this.#wanted);
  }

  showGraph() {
    this.#pick(GRAPH);
  }

  /** The reader's own choice, which a link keeps. @param {string} name */
  #pick(name) {
    this.#choose(name);
    if (this.#choices.length > 1) remember({ panel: slugOf(name) });
  }

  /** @param {string} name @param {HTMLElement | null} panel @returns {Choice} */
  #choice(name, panel) {
    const button = h("button", { type: "button", onclick: () => this.#pick(name) }, name);
    return { name, panel, isOffered: true, button };
  }

  get #offered() {
    return this.#choices.filter(({ isOffered }) => isOffered);
  }

  /** The wanted panel or, while that is not offered, the next one that is. */
  get #shown() {
    const from = this.#choices.findIndex(({ name }) => name === this.#wanted);
    return this.#choices.slice(from).filter(({ isOffered }) => isOffered)[0];
  }

  #next() {
    const offered = this.#offered;
    this.#pick(offered[(offered.indexOf(this.#shown) + 1) % offered.length].name);
  }

  /** @param {string} name */
  #choose(name) {
    this.#wanted = name;
    for (const choice of this.#choices) {
      choice.button.ariaPressed = String(choice === this.#shown);
      if (choice.panel) choice.panel.hidden = choice !== this.#shown;
    }
    const buttons = this.#offered.map(({ button }) => button);
    if (buttons.length !== this.#host.children.length) fill(this.#host, buttons);
    this.#host.hidden = buttons.length < 2;
  }
}
