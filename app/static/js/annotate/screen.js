// The page's frame: which screen is on show, the progress, and word of saving.
import { fill, h, part, setText } from "../dom.js";
import { iconElement } from "../icons.js";

const SAVING = {
  saving: ["Saving…", ""],
  saved: ["Saved", "good"],
  failing: ["Not saved yet", "bad"],
  refused: ["Not saved", "bad"],
};
const UNSENT =
  "Your answer has not reached the server. It is kept in this browser, and is sent again until it arrives.";

export const screenOnShow = () => part("main").dataset.showing;

export function showScreen(name) {
  for (const screen of document.querySelectorAll("[data-screen]")) {
    screen.hidden = screen.dataset.screen !== name;
  }
  part("main").dataset.showing = name;
}

export function showProgress(text, done, total) {
  part("tally").hidden = !total;
  setText(part("tally-text"), text);
  Object.assign(part("tally-bar"), { max: total || 1, value: done });
}

/** An empty text clears it. */
export function showTrouble(text, { retried = true } = {}) {
  [part("trouble").hidden, part("retry").hidden] = [!text, !retried];
  setText(part("trouble-text"), text);
}

export function showSaving(state) {
  const [text, tone] = SAVING[state];
  Object.assign(part("saved"), { hidden: false, className: `status ${tone}` });
  setText(part("saved"), text);
  if (state !== "saving") showTrouble(state === "failing" ? UNSENT : "");
}

/** Each way is [label, key, run]. The one whose key is Enter stands out. */
export function showMessage({ icon, title, text, ways = [] }) {
  fill(part("message-icon"), iconElement(...icon));
  setText(part("message-title"), title);
  setText(part("message-text"), text);
  const button = ([label, key, onclick]) =>
    h(
      "button",
      { class: `large${key === "Enter" ? " primary" : ""}`, onclick },
      label,
      key && h("kbd", {}, key),
    );
  fill(part("message-ways"), ways.filter(Boolean).map(button));
  showScreen("message");
}
