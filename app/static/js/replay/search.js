// @ts-check
// The replay's own search: of its calls, results, messages, and workers' instructions and reports.
import { fill, h, part, setText } from "../dom.js";
import { callOf } from "../episode/wording.js";
import { plural } from "../format.js";
import { addShortcut } from "../keys.js";

const MAX_SHOWN = 100;
// How many characters stand before and after a match.
const CONTEXT = 90;

/**
 * @typedef {{ kind: string, seq: number, round: number, seat: string, message?: { text: string },
 *   result?: string, reason?: string, instruction?: string, report?: string }} LogEvent
 */

/** Agents write both "iron bar" and `iron_bar`. @param {string} text */
function patternOf(text) {
  const escaped = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(escaped.replace(/[ _]/g, "[ _]"), "i");
}

/** What an event is, and its text. @param {LogEvent} event @returns {[string, string] | null} */
function describe(event) {
  if (event.kind === "worker_start") return ["instruction", event.instruction ?? ""];
  if (event.kind === "worker_end") return ["report", event.report ?? ""];
  if (event.message) return ["message", event.message.text];
  if (event.kind === "lost_turn") return ["lost turn", event.reason ?? ""];
  return event.kind === "action" ? ["action", `${callOf(event)}: ${event.result ?? ""}`] : null;
}

/** @param {string} text @param {RegExpExecArray} match */
function excerpt(text, { index, 0: found }) {
  const [from, end] = [Math.max(0, index - CONTEXT), index + found.length];
  return [
    from > 0 && "…",
    text.slice(from, index),
    h("mark", {}, found),
    text.slice(end, end + CONTEXT),
    end + CONTEXT < text.length && "…",
  ];
}

/** @param {LogEvent[]} events @param {(event: LogEvent) => void} onpick */
export function addSearch(events, onpick) {
  const panel = /** @type {HTMLElement} */ (part("search"));
  const [field, status, list] = /** @type {[HTMLInputElement, HTMLElement, HTMLElement]} */ ([
    ...panel.children,
  ]);

  /** @param {RegExp} pattern */
  const matches = (pattern) =>
    events.flatMap((event) => {
      const [what, text] = describe(event) ?? ["", ""];
      const match = pattern.exec(text);
      return match ? [{ event, what, text, match }] : [];
    });

  /** @param {ReturnType<typeof matches>[number]} hit */
  function row({ event, what, text, match }) {
    /** @param {Event} click */
    const onclick = (click) => {
      click.preventDefault();
      panel.hidePopover();
      onpick(event);
    };
    const place = [event.seat, what, `round ${event.round}`].filter(Boolean).join(" · ");
    return h(
      "li",
      {},
      h("a", { class: "covers", href: "#", onclick }, place),
      h("p", { class: "literal", dir: "auto" }, excerpt(text, match)),
    );
  }

  field.addEventListener("input", () => {
    const text = field.value.trim();
    const hits = text ? matches(patternOf(text)) : [];
    const rest = hits.length > MAX_SHOWN ? `. The first ${MAX_SHOWN} are shown` : "";
    setText(status, text && `${plural(hits.length, "result")} in the whole episode${rest}.`);
    fill(list, hits.slice(0, MAX_SHOWN).map(row));
  });
  part("transport")?.append(h("button", { type: "button", popovertarget: "search" }, "Search"));
  addShortcut(["/"], "Search this episode", () => panel.showPopover());
}
