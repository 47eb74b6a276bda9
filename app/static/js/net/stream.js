// Reads an episode from its socket into an Episode, and takes up after the last event if cut off.
import { Episode } from "../episode/fold.js";

const OVER = 1000;
const REFUSED = [4400, 4404, 4409];
const MAX_WAIT_MS = 5000;
// More events than this in one frame are shown at once: animation would only fall further behind.
const MAX_ANIMATED = 80;

// Chromium delays a socket by seconds when many are connecting, so they take turns, in a few lanes.
const lanes = Array.from({ length: 4 }, () => Promise.resolve());
const inTurn = (connect) => lanes.push(lanes.shift().then(connect));

export class Stream {
  episode = null;
  #socket = null;
  #timer = null;
  #failures = 0;
  #closed = false;
  #options;

  /**
   * Events up to seq `history` are past, and are not animated. `onchange(episode, events)` gets
   * null for events when the state is to be shown at once. `onstate(state, reason)` gets "open",
   * "reconnecting" or "refused".
   */
  constructor({ id, view = null, history = 0, onchange, onstate = () => {} }) {
    this.#options = { id, view, history, onchange, onstate };
    this.#connect();
  }

  close() {
    clearTimeout(this.#timer);
    this.#closed = true;
    const socket = this.#socket;
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    // Closing a socket that is still connecting would be logged as an error.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  }

  #connect() {
    inTurn(() => this.#closed || new Promise((settled) => this.#open(settled)));
  }

  #open(settled) {
    const { id, view, onstate } = this.#options;
    const query = new URLSearchParams({ after: this.episode?.seq ?? 0, ...(view && { view }) });
    const socket = new WebSocket(
      `${location.origin.replace("http", "ws")}/ws/episodes/${id}?${query}`,
    );
    socket.onopen = () => onstate("open");
    socket.onmessage = ({ data }) => this.#take(JSON.parse(data));
    socket.onclose = ({ code, reason }) => {
      if (code === OVER && this.episode?.end) return;
      if (REFUSED.includes(code)) return onstate("refused", reason);
      onstate("reconnecting");
      this.#timer = setTimeout(
        () => this.#connect(),
        Math.min(MAX_WAIT_MS, 400 * 2 ** this.#failures++),
      );
    };
    for (const kind of ["open", "close"]) socket.addEventListener(kind, settled);
    this.#socket = socket;
  }

  #take(events) {
    if (!events.length) return;
    const { view, history, onchange } = this.#options;
    const atOnce = !this.episode || events[0].seq <= history || events.length > MAX_ANIMATED;
    this.#failures = 0;
    if (this.episode) for (const event of events) this.episode.apply(event);
    else this.episode = Episode.of(events, view);
    onchange(this.episode, atOnce ? null : events);
  }
}
