// Keeps a held or doubled key, or a double tap, from answering a question that was never seen.

// Longer than a double press, and shorter than anyone needs to read a question.
const SETTLE_MS = 450;

export class Latch {
  isOpen = false;
  #shown = false;
  #timer = null;
  #onchange;

  /** `keys` never repeat when they are held down, except in a text field. */
  constructor(keys, onchange) {
    this.#onchange = onchange;
    const swallow = (event) => {
      if (!event.repeat || !keys.includes(event.key.toLowerCase())) return;
      if (!event.target.closest?.("input, textarea")) event.preventDefault();
    };
    document.addEventListener("keydown", swallow, { capture: true });
  }

  shut() {
    clearTimeout(this.#timer);
    this.#shown = false;
    this.#set(false);
  }

  /** A question is on the page. The wait starts when it has been painted. */
  release() {
    this.shut();
    this.#shown = true;
    requestAnimationFrame(() => this.#wait());
  }

  /** A press that comes too soon starts the wait again: not every held key is marked a repeat. */
  admits() {
    if (!this.isOpen) this.#wait();
    return this.isOpen;
  }

  #wait() {
    clearTimeout(this.#timer);
    if (this.#shown) this.#timer = setTimeout(() => this.#set(true), SETTLE_MS);
  }

  #set(isOpen) {
    this.isOpen = isOpen;
    this.#onchange(isOpen);
  }
}
