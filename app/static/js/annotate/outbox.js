// Labels on their way. Each is in the browser's storage until the server has it, and has a key,
// so that the server keeps it once however often it is sent.
import { newKey } from "../net/api.js";
import { Refusal, ask } from "./desk.js";
import { persist } from "./retry.js";

export class Outbox {
  #prefix;
  #onstate;
  #waiting = [];
  #sending = Promise.resolve();
  #durable = true;

  /** `onstate` is told "saving", "failing" or "saved". `owner` tells apart those who share a browser. */
  constructor(owner, onstate) {
    [this.#prefix, this.#onstate] = [`label ${owner} `, onstate];
    addEventListener("beforeunload", (event) => {
      if (this.#waiting.length && !this.#durable) event.preventDefault();
    });
  }

  /** Sends what an earlier visit left unsent, oldest first. */
  async resume() {
    const left = this.#stored((storage) =>
      Object.keys(storage)
        .filter((name) => name.startsWith(this.#prefix))
        .map((name) => JSON.parse(storage.getItem(name))),
    );
    const entries = (left ?? []).sort((a, b) => a.sequence - b.sequence);
    await Promise.all(entries.map((entry) => this.#queue(entry)));
  }

  /** Resolves once the server has the label. */
  send(item, answer, note) {
    const { position, sequence } = item;
    const entry = { position, answer, note: note.toWellFormed?.() ?? note, key: newKey() };
    // A first try that is held up on its way must not overwrite a revision that overtakes it.
    entry.sequence = Math.max(Date.now(), sequence + 1);
    [entry.seen, item.sequence] = [sequence, entry.sequence];
    this.#stored((storage) => storage.setItem(this.#prefix + entry.key, JSON.stringify(entry)));
    return this.#queue(entry);
  }

  // One at a time, or a revision could arrive before the answer that it replaces.
  #queue(entry) {
    this.#waiting.push(entry);
    const sent = this.#sending.then(() => this.#deliver(entry));
    this.#sending = sent.catch(() => {});
    return sent;
  }

  async #deliver({ position, answer, note, key, sequence, seen }) {
    const forget = () => this.#stored((storage) => storage.removeItem(this.#prefix + key));
    this.#onstate("saving");
    try {
      const reply = await persist(
        () => ask(`items/${position}/label`, { answer, note, key, sequence, seen }),
        () => this.#onstate("failing"),
      );
      forget();
      this.#onstate("saved");
      return reply;
    } catch (error) {
      // A link can fail for a while, as when the server was started on the wrong database.
      if (error instanceof Refusal && !error.isOfAccess) forget();
      this.#onstate("refused");
      throw error;
    } finally {
      this.#waiting.shift();
    }
  }

  #stored(use) {
    try {
      return use(localStorage);
    } catch {
      this.#durable = false;
      return null;
    }
  }
}
