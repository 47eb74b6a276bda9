// How an episode ended, and what can be done next.
import { fill, h } from "../dom.js";
import { percent, plural } from "../format.js";
import { iconElement } from "../icons.js";

const RESUMABLE = "It is not scored. Resume carries on from the last stored turn.";
const BAD_KEY =
  "It is not scored. Put a working key in the server's environment, restart the server, and Resume.";
const CAPPED = "It is not scored. To go on, type a higher cap on its live page, and Resume.";
// The page has a field for what this command does.
const RAISE_BY_COMMAND = / To go on, raise it: agentworld resume \S+ --max-cost DOLLARS$/;
const OUTCOMES = {
  succeeded: { heading: "Succeeded", tone: "good", icon: "won" },
  failed: { heading: "Failed", tone: "bad", icon: "failed" },
  stopped: { heading: "Stopped", tone: "", icon: "stopped", advice: RESUMABLE },
  error: { heading: "Broke off", tone: "bad", icon: "stopped", advice: RESUMABLE },
  unverified: {
    heading: "Ended",
    tone: "",
    icon: "stopped",
    advice: "It has no outcome, and is never scored.",
  },
};

/** With `replay`, a URL, it links there. */
export function showOutcome(host, { status, reason, partial, rounds, actions, origin }, replay) {
  const outcome = OUTCOMES[status];
  const key = outcome ? `${status} ${rounds} ${reason}` : "";
  if (host.dataset.shown === key) return;
  host.dataset.shown = key;
  if (!outcome) return fill(host);
  const stuck = origin === "import" && outcome.advice === RESUMABLE;
  const cause = reason.replace(RAISE_BY_COMMAND, "");
  const isBadKey = status === "error" && reason.includes("key was refused");
  const hint = cause !== reason ? CAPPED : isBadKey ? BAD_KEY : outcome.advice;
  const advice = stuck ? "It is not scored, and an import cannot be resumed." : hint;
  const score =
    partial == null
      ? (advice ?? "How much of the goal was met is not recorded.")
      : `${percent(partial)} of the goal met, in ${plural(actions, "action")}.`;
  const heading = h("strong", {}, `${outcome.heading} in round ${rounds}.`);
  const text = h(
    "span",
    { class: "literal" },
    heading,
    ` ${cause} `,
    h("span", { class: "muted" }, score),
  );
  const words = status === "failed" ? "See why it was lost" : "Open the replay";
  const link = replay && h("a", { class: "button", href: replay }, words);
  const icon = iconElement("state", outcome.icon);
  fill(host, h("p", { class: `notice outcome ${outcome.tone}` }, icon, text, link));
}
