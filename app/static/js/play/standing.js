// Where the seat stands: whose move it is, the time left, and what came of its last turn.
import { fill, h, part, setText } from "../dom.js";
import { callOf } from "../episode/wording.js";
import { duration, plural } from "../format.js";
import { iconElement } from "../icons.js";
import { isLost, isRefusal } from "./picture.js";

const HURRY_SECONDS = 20;
const WAYS_ON = { over: ["replay", "Open the replay"], stopped: ["live", "See why, and resume"] };
const STATES = {
  joining: { word: "Joining" },
  your_turn: { word: "Your move", tone: "good" },
  waiting: { word: "Others' move", tone: "busy" },
  knocked_out: {
    word: "Knocked out",
    tone: "bad",
    icon: "knocked_out",
    says: "You are knocked out, and take no turn until a teammate revives you.",
  },
  paused: {
    word: "Paused",
    tone: "warn",
    icon: "stopped",
    says: "The episode is paused. When its owner plays on, this page carries on by itself.",
  },
  stopped: {
    word: "Stopped",
    tone: "warn",
    icon: "stopped",
    says: "The episode is stopped. If its owner resumes it, this page carries on by itself.",
  },
  held_up: {
    word: "Waiting",
    tone: "warn",
    icon: "stopped",
    says: "A teammate is waiting for its model's provider. This page carries on by itself.",
  },
  broke_off: {
    word: "Broke off",
    tone: "bad",
    icon: "stopped",
    says: "An error stopped the episode, such as a failure of a teammate's model. Your turns are kept. If its owner resumes it, this page carries on by itself.",
  },
  retired: {
    word: "Retired",
    icon: "retired",
    says: "You have retired and take no more turns. The outcome will show here.",
  },
  revoked: {
    word: "Closed",
    tone: "bad",
    icon: "stopped",
    says: "This link no longer opens the seat. Ask whoever started the episode for a new one.",
  },
  succeeded: {
    word: "Succeeded",
    tone: "good",
    icon: "won",
    says: "The episode is over: your team succeeded.",
  },
  failed: {
    word: "Failed",
    tone: "bad",
    icon: "failed",
    says: "The episode is over: your team failed.",
  },
};

function standingOf({ state, outcome, knockedOut, paused, heldUp, brokeOff }) {
  if (brokeOff && state === "stopped") return "broke_off";
  if (state !== "waiting") return outcome ?? state;
  return knockedOut ? "knocked_out" : paused ? "paused" : heldUp ? "held_up" : state;
}

/** `episode` is its id if the player owns the server, and else null. */
export function showStanding(line, episode) {
  const { connected, state, reason } = line;
  const { word, tone = "", icon, says } = STATES[standingOf(line)];
  setText(part("status"), connected ? word : "Reconnecting");
  part("status").className = `status ${connected ? tone : "warn"}`;
  part("connection").hidden = connected;
  setText(part("connection"), "The connection was lost. Reconnecting… Your turns are kept.");
  const notice = Object.assign(part("standing"), { hidden: !says, className: `notice ${tone}` });
  if (!says || notice.dataset.shown === says) return;
  notice.dataset.shown = says;
  const [page, label] = WAYS_ON[state] ?? [];
  const link = episode && page && h("a", { class: "button", href: `/episodes/${episode}/${page}` }, label);
  fill(notice, iconElement("state", icon), [says, reason].filter(Boolean).join(" "), link);
}

export function showCountdown({ deadline, state }) {
  const clock = part("countdown");
  clock.hidden = deadline == null || state !== "your_turn";
  const seconds = Math.ceil((deadline - performance.now()) / 1000);
  setText(clock, `${duration(seconds)} left`);
  clock.toggleAttribute("data-hurry", seconds <= HURRY_SECONDS);
}

/** All that the seat was told since its last call, so that a missed turn hides nothing. */
export function showNews({ turns, state, lastResult }, picture) {
  const called = turns.findLastIndex(({ call }) => call);
  const since = turns.slice(called + 1);
  const missed = since.filter(({ call }) => call === null).length;
  const result = since.length ? since[0].observation.last_result : lastResult;
  const line = (text, tone) => text && h("p", { class: "literal", "data-tone": tone }, text);
  const last = picture.turns.findLast(({ kind }) => kind === "action");
  const awaited = state === "waiting" ? " Its result comes with your next turn." : "";
  const first = picture.now?.own
    ? "Write to your neighbours, or pick among your own things. A commit or a craft is final. " +
      "Scripted teammates understand only their own protocol, which the condition told-protocol gives you."
    : "Pick something on the map or in a list to see what you can do with it.";
  fill(
    part("news"),
    missed > 0 && line(`You missed ${plural(missed, "turn")}: the deadline passed.`, "bad"),
    line(result, (isRefusal(result) || isLost(result)) && "bad"),
    !since.length && !result && last && line(`You chose: ${callOf(last)}.${awaited}`, "muted"),
    !result && !last && line(turns.length ? first : "You have had no turn yet.", "muted"),
    since.flatMap(({ observation }) => observation.notices).map((text) => line(text, "warn")),
  );
}
