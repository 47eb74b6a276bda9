// A seat's line to the server: it follows the seat's turns, and sends one call for each.
import { request } from "../net/api.js";

// A poll ends early only for a turn, so this is also how late a stop can show.
const POLL_SECONDS = 4;
// On the seat's own turn, and once it has retired, the server answers at once.
const REST_MS = 1500;

export const NO_ANSWER = "The server did not answer. If it is still your turn, try again.";

const gist = ({ state, observation, past }) =>
  [state, observation?.round, past.findLast(({ call }) => !call)?.observation.round].join();

export class Line {
  /** Every turn that the seat has had: `observation`, and `call` (null if missed, unset if open). */
  turns = [];
  /** "joining", "revoked", or a state of the server's view. */
  state = "joining";
  paused = false;
  heldUp = false;
  brokeOff = false;
  knockedOut = false;
  /** Why the episode ended, once it is over. */
  reason = null;
  outcome = null;
  /** What came of the seat's last turn, once the episode is over. */
  lastResult = null;
  connected = true;
  /** When the open turn is lost, by `performance.now()`, or null. */
  deadline = null;
  #api;
  #onchange;
  #gist = null;
  // The round whose call is on its way. The next turn can open before the answer comes.
  #sending = null;
  #sent = 0;
  #wake = () => {};

  constructor(api, onchange) {
    [this.#api, this.#onchange] = [`${api}/turn`, onchange];
  }

  get canAct() {
    return this.state === "your_turn" && this.#sending !== this.turns.at(-1).observation.round;
  }

  async follow() {
    while (!["over", "revoked"].includes(this.state)) {
      try {
        await this.#look();
        this.connected = true;
      } catch (error) {
        if (error.status === 404) this.state = "revoked";
        [this.connected, this.#gist] = [error.status === 404, null];
      }
      this.#onchange();
      if (!this.connected || ["your_turn", "retired"].includes(this.state)) await this.#rest();
    }
  }

  /** Answers the open turn. A failure is an Error whose message can be shown as it is. */
  async send({ tool, args }) {
    if (!this.canAct) throw new Error("It is not your turn.");
    const turn = this.turns.at(-1);
    const { round } = turn.observation;
    this.#sending = round;
    this.#onchange();
    try {
      await this.#ask("", { round, tool, args });
      this.#sent++;
      // A look may have brought the next turn already.
      if (round === this.turns.at(-1).observation.round && this.state === "your_turn") {
        this.turns = this.turns.with(-1, { ...turn, call: { tool, args } });
        [this.state, this.deadline] = ["waiting", null];
      }
    } catch (error) {
      if (error.status >= 300) throw error;
      throw new Error(NO_ANSWER);
    } finally {
      if (this.#sending === round) this.#sending = null;
      this.#gist = null;
      this.#onchange();
      this.#wake();
    }
  }

  async #look() {
    const sent = this.#sent;
    const wait = this.state === "waiting" || this.state === "stopped" ? POLL_SECONDS : 0;
    let view = this.#gist && (await this.#ask(`?wait=${wait}`));
    // The seat may be played from another tab too, so any change is read from the whole history.
    const changed = !view || gist(view) !== this.#gist;
    if (changed) view = await this.#ask("?history=true");
    // It was asked for before the call was accepted, and may still show that turn as open.
    if (sent !== this.#sent) return;
    const { state, outcome, observation, seconds_left: left, past } = view;
    [this.state, this.outcome, this.lastResult] = [state, outcome, view.last_result];
    [this.paused, this.knockedOut] = [view.paused, view.knocked_out];
    [this.heldUp, this.brokeOff, this.reason] = [view.held_up, view.broke_off, view.reason];
    this.deadline = left == null ? null : performance.now() + left * 1000;
    if (!changed) return;
    this.turns = observation ? [...past, { observation }] : past;
    this.#gist = gist({ ...view, past: past.slice(past.findLastIndex(({ call }) => call) + 1) });
  }

  #ask(query, body) {
    return request(this.#api + query, body, (POLL_SECONDS + 30) * 1000);
  }

  #rest() {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, REST_MS);
    });
  }
}
