// The answer buttons and their keys. They act for whichever question or screen was offered last.
import { fill, part, setText } from "../dom.js";
import { addShortcut } from "../keys.js";
import { Latch } from "./latch.js";

const KEYS = Object.fromEntries(
  [...document.querySelectorAll("[data-key]")].map(({ dataset }) => [dataset.key, dataset.answer]),
);

export class Answers {
  #offer = {};
  #buttons = [...document.querySelectorAll("[data-answer]")];
  #latch = new Latch([...Object.keys(KEYS), "enter", "backspace", " "], (isOpen) => {
    part("main").toggleAttribute("data-ready", isOpen);
  });

  constructor() {
    const press = (button, run) => button.addEventListener("click", run);
    for (const button of this.#buttons) press(button, () => this.#answer(button.dataset.answer));
    press(part("back"), () => this.#offer.back?.());
    press(part("onward"), () => this.#offer.onward?.());
    part("note").addEventListener("keydown", (event) => {
      if (["Enter", "Escape"].includes(event.key) && !event.isComposing) part("note").blur();
    });
    part("note").addEventListener("change", () => this.#offer.noted?.());
    part("note").addEventListener("input", () => this.#offer.typed?.());
    // Enter belongs to a button or link that has the focus.
    document.addEventListener("keydown", (event) => {
      const isTaken = event.target.closest?.("button, a, input, dialog");
      if (event.key === "Enter" && !isTaken && !event.defaultPrevented) this.#offer.onward?.();
    });
    const meaning = KEYS.y ? "Yes, no or unsure" : Object.values(KEYS).join(", ");
    addShortcut(Object.keys(KEYS), meaning, (key) => this.#answer(KEYS[key]));
    addShortcut(["Backspace"], "Go back and revise", () => this.#offer.back?.());
    addShortcut(["Enter"], "Go on, keeping your answer");
    addShortcut(["m"], "Write a note; Enter leaves the field", () => part("note").focus());
  }

  get note() {
    return part("note").value.trim();
  }

  /**
   * `answer(word)`, `back()`, `onward()`, `typed()` and `noted()` are what can be done now.
   * `chosen` is the answer that stands, and `note` is null where none can be written.
   */
  offer(offer) {
    // What cannot be done now may be given as false, which `?.()` would try to call.
    this.#offer = Object.fromEntries(Object.entries(offer).filter(([, value]) => value));
    const { answer, back, onward, onwardText, chosen, note, remark } = offer;
    this.#choose(chosen);
    for (const button of this.#buttons) button.setAttribute("aria-disabled", !answer);
    part("back").disabled = !back;
    part("onward").hidden = !onward;
    setText(part("onward-text"), onwardText ?? "");
    part("note-box").hidden = note == null;
    Object.assign(part("note"), { value: note ?? "", readOnly: false });
    fill(part("remark"), remark);
    if (answer) this.#latch.release();
    else this.#latch.shut();
  }

  /** Nothing more can be done until the next offer. */
  wait() {
    this.#offer = {};
    part("note").readOnly = true;
    this.#latch.shut();
  }

  #answer(word) {
    const { answer } = this.#offer;
    if (!answer || !this.#latch.admits()) return;
    this.#choose(word);
    answer(word);
  }

  #choose(word) {
    for (const button of this.#buttons) {
      button.setAttribute("aria-pressed", button.dataset.answer === word);
    }
  }
}
