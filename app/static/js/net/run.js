// An episode's status and figures, and the commands that steer it.
// It asks the server again and again, because a runner that is killed writes no event.
import { newKey, request } from "./api.js";

const POLL_MS = 1000;
const DECIDED = ["succeeded", "failed", "unverified"];

export class Run {
  info = null;
  #path;
  #onchange;
  #onmissing;
  #asked = 0;
  #answered = 0;
  #earlier = Promise.resolve();

  constructor(id, onchange, onmissing) {
    this.#path = `/api/episodes/${id}`;
    this.#onchange = onchange;
    this.#onmissing = onmissing;
    this.#poll();
  }

  async refresh() {
    const number = ++this.#asked;
    // The socket notices an outage too, and tells the user.
    const info = await request(this.#path).catch((error) => {
      if (error.status === 404) this.#onmissing();
    });
    if (!info || number < this.#answered) return;
    [this.info, this.#answered] = [info, number];
    this.#onchange(info);
  }

  /** `command` is pause, play, step, stop or resume. A resume can bring new `caps`. */
  async send(command, caps = {}) {
    const post = () =>
      command === "resume"
        ? request(`${this.#path}/resume`, caps)
        : request(`${this.#path}/control`, { command, key: newKey() });
    // One at a time, or a slow Play could undo the Step that followed it. Stop waits for nothing.
    const sent = command === "stop" ? post() : this.#earlier.then(post);
    this.#earlier = Promise.allSettled([this.#earlier, sent]);
    await sent;
    await this.refresh();
  }

  turn(seq) {
    return request(`${this.#path}/turns/${seq}`);
  }

  async #poll() {
    if (!document.hidden || !this.info) await this.refresh();
    if (!DECIDED.includes(this.info?.status)) setTimeout(() => this.#poll(), POLL_MS);
  }
}
