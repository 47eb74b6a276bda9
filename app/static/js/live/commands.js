// The buttons that steer a run: pause or play, step, stop, and resume once it has stopped.
import { fill, h, setText } from "../dom.js";
import { addShortcut } from "../keys.js";

const LABELS = { pause: "Pause", play: "Play", step: "Step", stop: "Stop", resume: "Resume" };
// The runner obeys between turns, and a model's turn can be long.
const AWAITED = { pause: "pausing", stop: "stopping" };
const RESULTS = { resume: "running", stop: "stopped" };

export class Commands {
  #run;
  #status;
  #onerror;
  // The command that is on its way to the server.
  #sending = null;
  // How many turns had been taken when a step was asked for, until it has been taken.
  #stepAfter = null;
  #cap = h("input", {
    type: "number",
    min: 0,
    step: "any",
    class: "new-cap",
    placeholder: "New cap, $",
    "aria-label": "A new cost cap in dollars, for the whole episode",
    hidden: true,
  });
  #buttons = [
    ["Space", " "],
    [".", "."],
    ["Shift+S", "S"],
  ].map(([name, key]) => {
    const button = h("button", {
      type: "button",
      hidden: true,
      "data-acts": true,
      onclick: () => this.#send(button.dataset.command),
    });
    return { button, name, key };
  });

  /** `status` is the element that names the status; `onerror` gets a message, or "" to clear it. */
  constructor(host, status, run, onerror) {
    [this.#run, this.#status, this.#onerror] = [run, status, onerror];
    fill(
      host,
      this.#cap,
      this.#buttons.map(({ button }) => button),
    );
    const meanings = [
      "Pause, play or resume",
      "Take one turn, and pause",
      "Stop; it can be resumed",
    ];
    this.#buttons.forEach(({ button, key }, i) =>
      addShortcut([key], meanings[i], () => button.hidden || button.click(), { once: true }),
    );
  }

  update({ status, paused, requested, waits, origin, cost, actions, lost_turns: lostTurns }) {
    const running = status === "running";
    if (!running || actions + lostTurns !== this.#stepAfter) this.#stepAfter = null;
    const wanted = requested !== "stop" && this.#sending in AWAITED ? this.#sending : requested;
    const holding = paused || wanted === "pause";
    const resumable = (status === "stopped" || status === "error") && origin !== "import";
    this.#cap.hidden = !(resumable && cost !== 0);
    const commands = running
      ? [holding ? "play" : "pause", "step", "stop"]
      : resumable
        ? ["resume"]
        : [];
    this.#buttons.forEach(({ button, name }, i) => {
      const command = commands[i];
      button.hidden = !command;
      if (!command || button.dataset.command === command) return;
      button.dataset.command = command;
      button.title = `${LABELS[command]} (${name})`;
      button.classList.toggle("primary", command === "play" || command === "resume");
      fill(
        button,
        h("span", { class: `sign sign-${command === "resume" ? "play" : command}` }),
        LABELS[command],
      );
    });
    const resting = this.#stepAfter === null ? "paused" : "stepping";
    const going = AWAITED[wanted] ?? (waits.length ? "waiting" : status);
    const word = !running ? status : paused && wanted !== "stop" ? resting : going;
    this.#status.dataset.status = word;
    setText(this.#status, word);
  }

  async #send(command) {
    // Steps that were queued would go on spending long after the last press.
    if (command === "step" && this.#stepAfter !== null) return;
    if (command === this.#sending) return;
    const { actions, lost_turns: lostTurns } = this.#run.info;
    this.#stepAfter = command === "step" ? actions + lostTurns : null;
    this.#sending = command;
    this.#onerror("");
    this.update(this.#run.info);
    try {
      await this.#run.send(command, this.#cap.value ? { max_cost: this.#cap.valueAsNumber } : {});
    } catch (error) {
      this.#stepAfter = null;
      await this.#run.refresh();
      // Another tab may have got there first.
      const isAsWanted = this.#run.info.status === RESULTS[command];
      if (error.status === undefined || !isAsWanted) this.#onerror(`Could not ${command}. ${error.message}`);
    }
    if (this.#sending === command) this.#sending = null;
    this.update(this.#run.info);
  }
}
