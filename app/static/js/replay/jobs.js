// Starts a judge or the counterfactuals, and shows their progress.
import { fill, h, setText } from "../dom.js";
import { count } from "../format.js";

const POLL_MS = 600;
// The graph is loaded whole, so a running job renews it only now and then.
const RENEW_MS = 3000;

const nameOf = ({ judge }) => (judge ? `Judge ${judge}` : "Counterfactuals");

function jobRow(job) {
  const { status, queued, done, total, error, note } = job;
  const running = queued ? "waiting for its turn" : `${count(done)} of ${count(total)}`;
  const word = { done: "done", error: "broke off" }[status] ?? running;
  return h(
    "li",
    { "data-job": status },
    h("p", { class: "spread" }, h("strong", {}, nameOf(job)), h("span", { class: "muted" }, word)),
    status === "running" && h("progress", { value: done, max: total, "aria-label": nameOf(job) }),
    note && h("p", { class: "hint literal" }, note),
    error && h("p", { class: "fault literal" }, error),
  );
}

export class JobsForm {
  #form;
  #list;
  #source;
  #onchange;
  #running = new Set();
  #timer = null;
  #renewed = { at: 0, progress: "" };

  /** `onchange(job)` renews the page's analysis. It gets the job that has just ended, if one has. */
  constructor(form, list, source, onchange) {
    this.#list = list;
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

  async #poll() {
    clearTimeout(this.#timer);
    try {
      await this.#show(await this.#source.jobs());
    } catch (error) {
      fill(this.#list, h("li", { class: "fault literal" }, error.message));
    }
    clearTimeout(this.#timer);
    if (this.#running.size) this.#timer = setTimeout(() => this.#poll(), POLL_MS);
  }

  async #show(jobs) {
    const running = jobs.filter(({ status }) => status === "running");
    const ended = jobs.findLast(
      (job) => job.status !== "running" && this.#running.has(nameOf(job)),
    );
    const progress = running.map(({ done }) => done || "").join("");
    const stale = progress && progress !== this.#renewed.progress;
    if (ended || (stale && performance.now() - this.#renewed.at > RENEW_MS)) {
      await this.#onchange(ended);
      this.#renewed = { at: performance.now(), progress };
    }
    this.#running = new Set(running.map(nameOf));
    fill(this.#list, jobs.map(jobRow));
  }
}
