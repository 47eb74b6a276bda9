// @ts-check
// What a rater has typed or practised and not yet sent. The browser keeps it across a reload.

/** Values by name. `owner` tells apart those who share a browser. */
export class Drafts {
  #key;
  /** @type {Record<string, unknown>} */
  #values = {};

  /** @param {string} owner */
  constructor(owner) {
    this.#key = `drafts ${owner}`;
  }

  /** @param {string} name */
  get(name) {
    return this.#read()[name];
  }

  /**
   * @param {string} name
   * @param {unknown} [value] With none, the draft is dropped.
   */
  set(name, value) {
    this.#values = { ...this.#read(), [name]: value };
    const text = JSON.stringify(this.#values);
    try {
      if (text === "{}") localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, text);
    } catch {
      // A browser can refuse storage. The draft then lasts as long as the page.
    }
  }

  /** @returns {Record<string, unknown>} */
  #read() {
    try {
      return JSON.parse(localStorage.getItem(this.#key) ?? "{}");
    } catch {
      return this.#values;
    }
  }
}
