// "Fork from here": the form that starts a new episode from the turn on show.
import { h, part, setText } from "../dom.js";
import { Episode } from "../episode/fold.js";
import { callOf } from "../episode/wording.js";
import { money, plural } from "../format.js";
import { addShortcut } from "../keys.js";
import { newKey, request } from "../net/api.js";
import { makeSeatLink } from "../net/seat-link.js";
import { ToolForm } from "../play/tool-form.js";

export class ForkForm {
  #id;
  #cursor;
  #events;
  #turn = null;
  #known = null;
  #key = null;
  #dialog = part("fork");
  #fields = this.#dialog.querySelector("form").elements;
  #fault = this.#dialog.querySelector(".fault");
  #call = new ToolForm(
    part("fork-call"),
    JSON.parse(this.#dialog.dataset.tools),
    () => this.#known,
  );

  constructor(id, cursor, events) {
    [this.#id, this.#cursor, this.#events] = [id, cursor, events];
    const { seat, to, cancel, estimate } = this.#fields;
    for (const select of [seat, to])
      select.append(...Object.keys(events[0].seats).map((value) => h("option", { value }, value)));
    cancel.addEventListener("click", () => this.#dialog.close());
    estimate.addEventListener("click", () => this.#estimate());
    this.#dialog.addEventListener("change", () => this.#showChosen());
    this.#dialog.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#start();
    });
    part("show-fork").hidden = false;
    part("show-fork").addEventListener("click", () => this.#open());
    addShortcut(["F"], "Fork from here", () => this.#open());
  }

  #open() {
    const cursor = this.#cursor;
    cursor.go(Math.max(1, Math.min(cursor.index, cursor.last - 1)));
    if (cursor.moment.turn !== this.#turn) this.#aimAt(cursor.moment.turn);
    setText(this.#fault, "");
    this.#key = newKey();
    this.#fields.start.disabled = false;
    this.#showChosen();
    this.#dialog.showModal();
  }

  #aimAt(turn) {
    const { kind, number, seat, round, seq } = (this.#turn = turn);
    const isLost = kind === "lost_turn";
    const { things, start } = Episode.of(this.#events.filter((event) => event.seq < seq));
    this.#known = {
      things: [...things.values()].filter(({ id }) => id !== seat),
      seats: Object.keys(start.seats).filter((id) => id !== seat),
      places: Object.keys(start.scenario.map.places),
      bag: Object.keys(things.get(seat).bag),
      recipes: Object.keys(start.scenario.rules.recipes ?? {}),
      items: Object.keys(start.scenario.rules.items ?? {}),
    };
    this.#call.set(turn);
    setText(part("fork-title"), `Fork from ${isLost ? "a lost turn" : `action #${number}`}`);
    setText(part("fork-replaces"), isLost ? "Put an action in its place" : "Replace this action");
    const before = this.#cursor.index - 1;
    const kept = before
      ? `A new episode keeps the ${plural(before, "turn")} before it`
      : "A new episode starts";
    setText(
      part("fork-point"),
      `${kept}, and plays on from this turn of ${seat} in round ${round}, which was: ${callOf(turn)}.`,
    );
  }

  /** What is hidden is disabled too, or its required fields would hold the form back. */
  #showChosen() {
    const { team, model, replaces } = this.#fields;
    setText(part("fork-cost"), "");
    part("fork-model").hidden = model.disabled = !("model" in team.selectedOptions[0].dataset);
    part("fork-call").hidden = part("fork-call").disabled = !replaces.checked;
  }

  #send(route) {
    const { team, model, seat, replaces, message, to, cap } = this.#fields;
    const [{ kind, seq, number }, text] = [this.#turn, message.value.trim()];
    return request(`/api/episodes/${this.#id}/${route}`, {
      key: this.#key,
      ...(kind === "lost_turn" ? { lost_turn: seq } : { at: number }),
      team: model.disabled ? team.value || null : model.value.trim(),
      replace: replaces.checked ? this.#call.call : null,
      ...(text && { message: text, to: to.value || null }),
      ...(seat.value && { remote: [seat.value], deadline: 0 }),
      ...(cap.value ? { max_cost: cap.valueAsNumber } : { no_cap: true }),
    });
  }

  async #estimate() {
    if (!this.#fields.cap.form.reportValidity()) return;
    setText(this.#fault, "");
    try {
      const { cost, cost_low: low, cost_high: high } = await this.#send("fork/estimate");
      const range = cost ? ` (${money(low)} to ${money(high)})` : "";
      setText(part("fork-cost"), `Estimated cost: ${money(cost)}${range}.`);
    } catch (error) {
      setText(this.#fault, error.message);
    }
  }

  async #start() {
    const { seat, start } = this.#fields;
    start.disabled = true;
    setText(this.#fault, "");
    let fork;
    try {
      fork = await this.#send("fork");
    } catch (error) {
      start.disabled = false;
      start.focus();
      return setText(this.#fault, error.message);
    }
    // If the link cannot be made now, the live page can make it.
    const link = seat.value && (await makeSeatLink(fork.id, seat.value).catch(() => null));
    this.#dialog.close();
    location.assign(link ? new URL(link).pathname : `/episodes/${fork.id}/live`);
  }
}
