// @ts-check
// In a stationary task: the seat's own tables, posts and recipes, and the calls that they allow.
import { fill, h, setText } from "../dom.js";

/**
 * @import {Thing} from "../episode/channel.js"
 * @typedef {{tool: string, args: Record<string, string>, asks?: boolean}} Offer
 */

/** @param {Thing} thing @param {string} seat */
function noteOn({ kind, pools, settled }, seat) {
  if (kind === "bench") return settled ? "settled" : "may still change";
  return Object.entries(pools ?? {})
    .map(([pool, partner]) => (partner === seat ? pool : `${pool} with ${partner}`))
    .join(", ");
}

export class OwnThingsPane {
  #host;
  #onchoose;
  /** By thing, the option that is picked and not yet committed. @type {Map<string, string>} */
  #picked = new Map();
  #shown = "";
  #commit = h("button", { type: "button", class: "primary", onclick: () => this.#askToCommit() });

  /** @param {HTMLElement} host @param {(offer: Offer) => void} onchoose */
  constructor(host, onchoose) {
    this.#host = host;
    this.#onchoose = onchoose;
    host.ariaLabel = "Your own things";
  }

  focus() {
    /** @type {HTMLElement | null} */ (
      this.#host.querySelector(":is(input, button):enabled")
    )?.focus();
  }

  /** @param {{now: {seat: string, own: Thing[], me: {bag: Record<string, number>}}}} picture */
  update({ now: { seat, own, me } }) {
    // Drawing the same again would take the focus from someone who is choosing.
    const state = JSON.stringify([own, me.bag]);
    if (state === this.#shown) return;
    this.#shown = state;
    for (const { id, choice } of own) if (choice) this.#picked.delete(id);
    const sections = own.map((thing) =>
      h(
        "fieldset",
        { class: "own-thing", disabled: Boolean(thing.choice) },
        h(
          "legend",
          {},
          h("strong", {}, thing.id),
          " ",
          h("span", { class: "hint" }, noteOn(thing, seat)),
          thing.choice && [" ", h("span", { class: "tag" }, "committed")],
        ),
        thing.kind === "bench" ? this.#recipes(thing, seat, me.bag) : this.#options(thing),
      ),
    );
    const canCommit = own.some(({ choice }) => choice === "");
    const heading = h("h2", { class: "eyebrow" }, "Only you know these");
    fill(this.#host, heading, sections, canCommit && h("p", { class: "own-commit" }, this.#commit));
    this.#showPicked();
  }

  /** @param {Thing} thing */
  #options({ id, rows, posts, choice }) {
    return (rows ?? posts).map((/** @type {string} */ option) => {
      // A click on the picked option takes the pick back, since a commit cannot be.
      const onclick = () => {
        input.checked = this.#picked.get(id) !== option;
        if (input.checked) this.#picked.set(id, option);
        else this.#picked.delete(id);
        this.#showPicked();
      };
      const checked = option === (choice || this.#picked.get(id));
      const input = h("input", { type: "radio", class: "unseen", name: id, checked, onclick });
      return h("label", {}, input, option);
    });
  }

  /** @param {Thing} bench @param {string} seat @param {Record<string, number>} bag */
  #recipes({ recipes, made, after }, seat, bag) {
    /** @param {string} text @param {Offer} offer @param {boolean} isPossible */
    const button = (text, offer, isPossible) => {
      const onclick = () => this.#onchoose(offer);
      return h("button", { type: "button", disabled: !isPossible, onclick }, text);
    };
    if (made) {
      const [to = seat] = Object.values(after);
      const handOver = { tool: "transfer_items", args: { to, item: made } };
      const canHandOver = made in bag && to !== seat;
      return h("p", {}, `Made ${made}.`, canHandOver && button(`Hand it to ${to}`, handOver, true));
    }
    return recipes.map((/** @type {{uses: string[], makes: string[]}} */ { uses, makes }) => {
      const isInBag = uses.every((item) => item in bag);
      /** @param {string} item */
      const craft = (item) =>
        button(item, { tool: "craft_item", args: { item }, asks: true }, isInBag);
      return h("p", {}, `${uses.join(" + ")} →`, makes.map(craft));
    });
  }

  #showPicked() {
    const { size } = this.#picked;
    setText(this.#commit, size ? `Commit ${size} for good…` : "Pick what to commit");
    this.#commit.disabled = !size;
  }

  #askToCommit() {
    const choices = [...this.#picked].map((pair) => pair.join("=")).join(" ");
    this.#onchoose({ tool: "commit", args: { choices }, asks: true });
  }
}
