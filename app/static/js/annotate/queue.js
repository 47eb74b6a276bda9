// The queue: one question at a time. The next comes only when the server has the last answer.
import { part } from "../dom.js";
import { count, plural } from "../format.js";
import { Refusal, ask } from "./desk.js";
import { Drafts } from "./drafts.js";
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

function ending(isTies, { done, unsure, more_may_come: more }) {
  const saved = `${plural(done, "answer")} ${done === 1 ? "is" : "are"} saved.`;
  if (isTies && !done)
    return [
      "No tie to settle",
      "A tie appears here when an item waits for no rater, and the raters are evenly split.",
    ];
  if (isTies && unsure)
    return [
      `${plural(unsure, "tie")} ${unsure === 1 ? "is" : "are"} still open`,
      `Your ${saved} A tie that you answered with unsure has no consensus. Go back to settle it.`,
    ];
  if (isTies) return ["No tie is left", `Your ${saved}`];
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
  #drafts = new Drafts(part("main").dataset.identity);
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
    if (!(error instanceof Refusal) || error.isOfAccess || !canGoOn) return showDeadEnd(error);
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
    // With the sequence, so that a draft never covers a note that was saved elsewhere since.
    const draft = () => `note ${item.position} ${item.sequence}`;
    const save = (word) => {
      const note = (item.note = this.#answers.note);
      return () => {
        this.#drafts.set(draft());
        return this.#outbox.send(item, word, note);
      };
    };
    const leave = (position) => () => {
      const { note } = this.#answers;
      this.#go(position, item.answer && note !== item.note ? save(item.answer) : null);
    };
    const remark = this.#isTies ? "The raters were evenly split. Your answer settles it." : "";
    this.#answers.offer({
      chosen: item.answer,
      note: this.#drafts.get(draft()) ?? item.note,
      typed: () => this.#drafts.set(draft(), this.#answers.note),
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
    // Even after "All done", the owner can give out more work by excluding another rater.
    const look = () => {
      if (document.hidden) this.#timer = setTimeout(look, LOOK_AGAIN_MS);
      else this.#go(null);
    };
    this.#timer = setTimeout(look, LOOK_AGAIN_MS);
    this.#answers.offer({ back, onward });
    showMessage({
      icon: ["state", onward || progress.unsure ? "stopped" : "won"],
      title,
      text,
      ways: [back && ["Go back and revise", "⌫", back], onward && ["Look again", "Enter", onward]],
    });
  }
}

export function showDeadEnd(error) {
  if (error.code === "token") {
    return showMessage({
      icon: ["gate", ""],
      title: "The server no longer knows this browser",
      text: "Open the address that the server printed, with its token, and then reload this page. Your last answer is kept in this browser, and is sent then.",
      ways: [["Reload", "", () => location.reload()]],
    });
  }
  const isLink = error.code === "link";
  showMessage({
    icon: ["gate", ""],
    title: isLink ? "This link no longer works" : "This page met an error",
    text: `${isLink ? "Ask whoever sent it for a new one." : "Reload it, and if that does not help, tell whoever sent you the link."} The answers that you saved are kept.`,
  });
  if (!isLink) reportError(error);
}
