// The bar under the map: step, drag through the episode, and jump back to the action in question.
import { fill, h, setText } from "../dom.js";

export class Stepper {
  #actions = [];
  #track;
  #home;
  #back;
  #forth;
  #where = h("p", { class: "step-where" });

  constructor(host, { step, go, home }) {
    const button = (label, sign, way) =>
      h(
        "button",
        { "aria-label": label, title: label, onclick: () => step(way) },
        h("span", { class: `sign sign-step ${sign}` }),
      );
    const drag = (event) => {
      if (event.type === "pointerdown") this.#track.setPointerCapture(event.pointerId);
      if (!this.#track.hasPointerCapture(event.pointerId)) return;
      const { left, width } = this.#track.getBoundingClientRect();
      const share = Math.max(0, Math.min(1, (event.clientX - left) / width));
      go(this.#actions[Math.round(share * (this.#actions.length - 1))]);
    };
    // Not an <input>, which would keep the answer keys to itself once it had the focus.
    this.#track = h(
      "div",
      {
        class: "track",
        role: "slider",
        tabindex: 0,
        "aria-label": "Moment in the episode",
        "aria-valuemin": 1,
        onpointerdown: drag,
        onpointermove: drag,
      },
      h("span", { class: "track-subject", title: "The action in question" }),
      h("span", { class: "track-cursor" }),
    );
    this.#back = button("Earlier action", "flipped", -1);
    this.#forth = button("Later action", "", 1);
    this.#home = h(
      "button",
      { class: "step-home", onclick: home },
      "Back to the action",
      h("kbd", {}, "A"),
    );
    fill(host, this.#back, this.#forth, this.#track, this.#where, this.#home);
  }

  update({ actions, subject, isWhole }, cursor) {
    this.#actions = actions;
    const last = actions.at(-1);
    const share = ({ number }) => number / Math.max(1, last.number);
    this.#track.style.setProperty("--subject", share(subject));
    this.#track.style.setProperty("--cursor", share(cursor));
    const where = `Round ${cursor.round} of ${last.round}`;
    Object.assign(this.#track, {
      ariaValueMax: actions.length,
      ariaValueNow: cursor.number + 1,
      ariaValueText: `${where}, ${cursor.seat}`,
    });
    setText(this.#where, where);
    this.#home.hidden = this.#track.firstChild.hidden = isWhole;
    this.#home.disabled = cursor === subject;
    this.#back.disabled = cursor === actions[0];
    this.#forth.disabled = cursor === last;
  }
}
