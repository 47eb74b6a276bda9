// The queue: one question at a time. The next comes only when the server has the last answer.
import { part } from "../dom.js";
import { count, plural } from "../format.js";
import { Refusal, ask } from "./desk.js";
import { Outbox } from "./outbox.js";
import { persist } from "./retry.js";
import { showMessage, showProgress, showSaving, showScreen, showTrouble } from "./screen.js";

const KEPT_EPISODES = 12;
const EPISODE_PATIENCE_MS = 120_000;
const LOOK_AGAIN_MS = 60_000;

/** Asks until the server answers, and says so meanwhile. */
export async function obtain(...request) {
  const answer = await persist(
    () => ask(...request),
    () => showTrouble("The server does not answer. This page keeps trying, and nothing is lost."),
  );
  showTrouble("");
  return answer;
}

function ending(isTies, { done, more_may_come: more }) {
  const saved = `${plural(done, "answer")} ${done === 1 ? "is" : "are"} saved.`;
  if (isTies && !done)
    return [
      "No tie to settle",
      "A tie appears here when an item has all its labels, and the raters are evenly split.",
    ];
  if (isTies) return ["No tie is left", `Your ${saved} One that is unsure stays a tie.`];
  if (more)
    return [
      "Nothing is waiting just now",
      `${done ? `Your ${saved} ` : ""}The remaining items are open in front of other raters, and come to you if they leave them.`,
    ];
  if (!done)
    return [
      "Nothing is left to label",
      "Other raters have covered every item. Thank you all the same.",
    ];
  return [
    "All done. Thank you!",
    `Your ${saved} You can close this page. Your link still lets you revise them.`,
  ];
}

export class Queue {
  #evidence;
  #answers;
  #isTies = part("main").dataset.kind === "ties";
  #outbox = new Outbox(part("main").dataset.identity, showSaving);
  #episodes = new Map();
  // Notes on questions that have no answer yet, by position.
  #drafts = new Map();
  #timer = null;

  constructor(evidence, answers) {
    [this.#evidence, this.#answers] = [evidence, answers];
  }

  start() {
    return this.#go(null, () => this.#outbox.resume());
  }

  /** Does `first`, and then shows the item at `position`, or with null the next unanswered one. */
  async #go(position, first) {
    clearTimeout(this.#timer);
    this.#answers.wait();
    try {
      await first?.();
      await this.#show(await (position == null ? obtain("next", {}) : obtain(`items/${position}`)));
    } catch (error) {
      await this.#refused(error, Boolean(first) || position != null);
    }
  }

  async #refused(error, canGoOn = true) {
    this.#answers.wait();
    if (!(error instanceof Refusal) || error.code === "link" || !canGoOn) return showDeadEnd(error);
    await this.#go(null);
    showTrouble(error.message, { retried: false });
  }

  async #show({ item, last, progress }) {
    const total = progress.done + progress.left;
    const events = item && (await this.#episode(item));
    showProgress(`${count(progress.done)} of ${count(total)} answered`, progress.done, total);
    part("main").dataset.position = item?.position ?? "";
    if (!item) return this.#end(progress, last);
    showScreen("question");
    this.#evidence.open(events, item.action, item.seat);
    const save = (word) => {
      const note = (item.note = this.#answers.note);
      return () => this.#outbox.send(item, word, note);
    };
    const leave = (position) => () => {
      const { note } = this.#answers;
      if (!item.answer) this.#drafts.set(item.position, note);
      this.#go(position, item.answer && note !== item.note ? save(item.answer) : null);
    };
    const remark = this.#isTies ? "The raters were evenly split. Your answer settles it." : "";
    this.#answers.offer({
      chosen: item.answer,
      note: item.answer ? item.note : (this.#drafts.get(item.position) ?? ""),
      answer: (word) => this.#go(item.answer ? item.next : null, save(word)),
      back: item.previous != null && leave(item.previous),
      onward: item.answer && leave(item.next),
      noted: item.answer && (() => save(item.answer)().catch((error) => this.#refused(error))),
      onwardText: "Keep",
      remark: item.answer ? `You answered ${item.answer}. Answer again to change it.` : remark,
    });
  }

  async #episode({ episode: digest, position }) {
    const events =
      this.#episodes.get(digest) ??
      (await obtain(`items/${position}/episode`, undefined, EPISODE_PATIENCE_MS));
    this.#episodes.delete(digest);
    this.#episodes.set(digest, events);
    if (this.#episodes.size > KEPT_EPISODES) this.#episodes.delete([...this.#episodes.keys()][0]);
    return events;
  }

  #end(progress, last) {
    const [title, text] = ending(this.#isTies, progress);
    const back = last != null && (() => this.#go(last));
    const onward = progress.more_may_come && (() => this.#go(null));
    if (onward) this.#timer = setTimeout(() => document.hidden || onward(), LOOK_AGAIN_MS);
    this.#answers.offer({ back, onward });
    showMessage({
      icon: ["state", onward ? "stopped" : "won"],
      title,
      text,
      ways: [back && ["Go back and revise", "⌫", back], onward && ["Look again", "Enter", onward]],
    });
  }
}

export function showDeadEnd(error) {
  const isLink = error.code === "link";
  showMessage({
    icon: ["gate", ""],
    title: isLink ? "This link no longer works" : "This page met an error",
    text: `${isLink ? "Ask whoever sent it for a new one." : "Reload it, and if that does not help, tell whoever sent you the link."} The answers that you saved are kept.`,
  });
  if (!isLink) reportError(error);
}
