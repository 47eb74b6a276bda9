// Starts a judge or the counterfactuals, shows their progress and cost, and stops them.
import { fill, h, setText } from "../dom.js";
import { count, money, plural } from "../format.js";
import { showWaits } from "../live/waits.js";
import { showAlert } from "../pages/alert.js";

const POLL_MS = 600;
// The graph is loaded whole, so a running job renews it only now and then.
const RENEW_MS = 3000;

const nameOf = ({ judge }) => (judge ? `Judge ${judge}` : "Counterfactuals");

function stateOf({ status, stopped, queued, done, total }) {
  if (status === "error") return stopped ? "stopped" : "broke off";
  if (status !== "running") return status;
  if (stopped) return "stopping";
  return queued ? "waiting for its turn" : `${count(done)} of ${count(total)}`;
}

function costOf({ calls, cost, max_cost: cap }) {
  const limit = cap == null ? "no cap" : `cap ${money(cap)}, with earlier runs`;
  return `This run: ${plural(calls, "call")}, cost ${money(cost)} · ${limit}`;
}

/** A job's row. It is changed in place, so that no renewal takes its button from under a press. */
class JobRow {
  #job;
  #state = h("span", { class: "muted" });
  #progress = h("progress");
  #cost = h("p", { class: "hint" });
  #note = h("p", { class: "hint literal" });
  #fault = h("p", { class: "fault literal" });
  #waits = h("p", { class: "fault literal" });
  #buttons;

  /** `presses` has a function of the job for each of `stop`, `goOn` and `show`. */
  constructor(name, presses) {
    const button = (press, words) =>
      h("button", { type: "button", onclick: () => presses[press](this.#job) }, words);
    this.#buttons = {
      running: button("stop", "Stop"),
      broken: button("goOn", "Go on…"),
      shows: button("show", "Show its graph"),
    };
    this.#progress.ariaLabel = name;
    this.element = h(
      "li",
      {},
      h("p", { class: "spread" }, h("strong", {}, name), this.#state),
      [this.#progress, this.#cost, this.#note, this.#waits, this.#fault],
      h("p", { class: "job-buttons" }, Object.values(this.#buttons)),
    );
  }

  show(job, hasGraph) {
    const { status, done, total, judge, calls, note, error, waits } = (this.#job = job);
    const isRunning = status === "running";
    this.element.dataset.job = status;
    setText(this.#state, stateOf(job));
    Object.assign(this.#progress, { max: total || 1, value: done ?? 0, hidden: !isRunning });
    for (const [line, text] of [
      [this.#cost, judge && calls != null && costOf(job)],
      [this.#note, note],
      [this.#fault, error],
    ]) {
      setText(line, text || "");
      line.hidden = !text;
    }
    showWaits(this.#waits, waits ?? []);
    Object.assign(this.#buttons.running, { hidden: !isRunning, disabled: job.stopped });
    this.#buttons.broken.hidden = isRunning || status === "done";
    this.#buttons.shows.hidden = isRunning || !hasGraph;
  }
}

/** A stored trace with gaps, as a job. An import, or an older release, leaves no job for it. */
function unfinished({ method, judge, guideline, traced }) {
  const note = `It has no verdict on ${plural(traced.unjudged.length, "action")}.`;
  return { method, judge, guideline, status: "unfinished", note };
}

const isResultOf = (job) => (method) =>
  ["method", "judge", "guideline"].every((name) => method[name] === job[name]);

export class JobsForm {
  #form;
  #list;
  #source;
  #onchange;
  #onshow;
  #methods = [];
  #rows = new Map();
  #outage = h("li", { class: "fault literal", hidden: true });
  #running = new Set();
  #timer = null;
  #renewed = { at: 0, progress: "" };

  /** `onchange()` renews the page's analysis. `onshow(method)` shows a job's result. */
  constructor(form, list, source, { onchange, onshow }) {
    [this.#list, this.#onshow] = [list, onshow];
    [this.#form, this.#source, this.#onchange] = [form, source, onchange];
    const { judge, cap, estimate, counterfactual } = form.elements;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#start({ method: "judge", judge: judge.value, max_cost: cap.value ? +cap.value : null });
    });
    estimate.addEventListener("click", () => judge.reportValidity() && this.#estimate(judge.value));
    counterfactual.addEventListener("click", () => this.#start({ method: "counterfactual" }));
    this.#poll();
  }

  offer({ has_ledger: hasLedger, methods }) {
    this.#methods = methods;
    const whole = ({ method, traced }) => method === "counterfactual" && !traced.unjudged.length;
    this.#form.elements.counterfactual.parentElement.hidden = !hasLedger || methods.some(whole);
  }

  #say(message) {
    const alert = this.#form.querySelector('[role="alert"]');
    alert.hidden = !message;
    setText(alert, message);
  }

  async #estimate(judge) {
    const status = this.#form.querySelector('[role="status"]');
    this.#say("");
    setText(status, "Estimating…");
    try {
      setText(status, (await this.#source.estimate(judge)).summary);
    } catch (error) {
      setText(status, "");
      this.#say(error.message);
    }
  }

  async #start(request) {
    this.#say("");
    try {
      this.#running.add(nameOf(await this.#source.startJob(request)));
    } catch (error) {
      return this.#say(error.message);
    }
    this.#form.hidePopover();
    await this.#poll();
    this.#list.scrollIntoView({ block: "nearest" });
  }

  async #stop(job) {
    try {
      await this.#source.stopJob(job);
    } catch (error) {
      showAlert(error.message);
    }
    await this.#poll();
  }

  /** Opens the form, so that nothing is spent before the cap has been seen. */
  #goOn({ judge: name, max_cost: cap }) {
    const fields = this.#form.elements;
    // The server adds this suffix by itself, to a name that stands for another endpoint.
    if (name) fields.judge.value = name.replace(/ \([0-9a-f]{6}\)$/, "");
    if (cap != null) fields.cap.value = cap;
    this.#form.showPopover();
  }

  #row(job) {
    const name = nameOf(job);
    const resultOf = (each) => this.#methods.find(isResultOf(each));
    if (!this.#rows.has(name)) {
      const presses = {
        stop: (each) => this.#stop(each),
        goOn: (each) => this.#goOn(each),
        show: (each) => this.#onshow(resultOf(each)),
      };
      this.#rows.set(name, new JobRow(name, presses));
    }
    this.#rows.get(name).show(job, Boolean(resultOf(job)));
    return this.#rows.get(name).element;
  }

  async #poll() {
    clearTimeout(this.#timer);
    try {
      await this.#show(await this.#source.jobs());
      this.#outage.hidden = true;
    } catch (error) {
      setText(this.#outage, error.message);
      this.#outage.hidden = false;
      if (!this.#outage.isConnected) this.#list.prepend(this.#outage);
    }
    clearTimeout(this.#timer);
    if (this.#running.size) this.#timer = setTimeout(() => this.#poll(), POLL_MS);
  }

  async #show(jobs) {
    const running = jobs.filter(({ status }) => status === "running");
    const ended = [...this.#running].some((name) => !running.map(nameOf).includes(name));
    const progress = running.map(({ done }) => done || "").join("");
    const stale = progress && progress !== this.#renewed.progress;
    if (ended || (stale && performance.now() - this.#renewed.at > RENEW_MS)) {
      await this.#onchange();
      this.#renewed = { at: performance.now(), progress };
    }
    this.#running = new Set(running.map(nameOf));
    const left = this.#methods
      .filter(({ judge, figures, traced }) => judge && figures.is_papers && traced.unjudged.length)
      .filter((method) => !jobs.some((job) => isResultOf(job)(method)));
    const rows = [...jobs, ...left.map(unfinished)].map((job) => this.#row(job));
    const shown = [...this.#list.children].filter((row) => row !== this.#outage);
    if (rows.length !== shown.length || rows.some((row, at) => row !== shown[at]))
      fill(this.#list, rows);
  }
}
