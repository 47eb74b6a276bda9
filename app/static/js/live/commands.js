// The buttons that steer a run: pause or play, step, stop, and resume once it has stopped.
import { fill, h, setText } from "../dom.js";
import { addShortcut } from "../keys.js";

const LABELS = { pause: "Pause", play: "Play", step: "Step", stop: "Stop", resume: "Resume" };
// The runner obeys between turns, and a model's turn can be long.
const AWAITED = { pause: "pausing", stop: "stopping" };

export class Commands {
  #run;
  #status;
  #onerror;
  #awaited = null;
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
      addShortcut([key], meanings[i], () => button.hidden || button.click()),
    );
  }

  update({ status, paused, origin, cost }) {
    const running = status === "running";
    if (!running || (paused && this.#awaited === "pause")) this.#awaited = null;
    const holding = paused || this.#awaited === "pause";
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
    const word = AWAITED[this.#awaited] ?? (running && paused ? "paused" : status);
    this.#status.dataset.status = word;
    setText(this.#status, word);
  }

  async #send(command) {
    if (this.#awaited !== "stop") this.#awaited = command in AWAITED ? command : null;
    this.#onerror("");
    this.update(this.#run.info);
    try {
      await this.#run.send(command, this.#cap.value ? { max_cost: this.#cap.valueAsNumber } : {});
    } catch (error) {
      this.#awaited = null;
      this.#onerror(`Could not ${command}. ${error.message}`);
      this.update(this.#run.info);
    }
  }
}
