// A task's events, in words. The log's start holds them, and a seat's view does not.
import { words } from "../format.js";

// No seat can have this name.
export const EVENT = "(event)";
const HEADINGS = {
  ruins: "Ruined for good",
  knocks_out: "Knocked out",
  spoils: "Lost from every bag",
};

/** Those that happen as `round` ends, shaped as messages. */
export function surprisesAfter(start, round) {
  const due = (start.scenario.task.events ?? []).filter((event) => event.after_round === round);
  return due.map((event) => {
    const facts = Object.entries(HEADINGS)
      .filter(([key]) => event[key]?.length)
      .map(([key, heading]) => `${heading}: ${words(event[key].join(", "))}.`);
    const text = [event.says, ...facts].join(" ").trim();
    return { sender: EVENT, to: event.told?.join(", ") || null, round, text };
  });
}
