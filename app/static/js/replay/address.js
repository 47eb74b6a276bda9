// Keeps the cursor's moment and the URL in step.
import { showAlert } from "../pages/alert.js";
import { asked, remember } from "../url.js";

function parametersOf({ moment: { turn }, index, last }) {
  const lost = turn?.kind === "lost_turn";
  return { action: index === last ? "end" : turn?.number, turn: lost ? turn.seq : null };
}

/** The index of the moment that the URL names, or undefined if the episode has no such moment. */
function askedMoment(cursor) {
  const [action, turn] = [asked("action"), asked("turn")];
  if (action === "end") return cursor.last;
  if (!/^\d*$/.test(action ?? turn ?? "")) return undefined;
  if (action) return cursor.indexOfAction(Number(action));
  return Number(turn) <= cursor.lastSeq ? cursor.indexFrom(Number(turn)) : undefined;
}

export function followAddress(cursor) {
  const read = () => {
    const index = askedMoment(cursor);
    const wanted = asked("action") ? `action ${asked("action")}` : `turn ${asked("turn")}`;
    showAlert(index === undefined ? `This episode has no ${wanted.slice(0, 40)}.` : "");
    cursor.go(index);
  };
  read();
  addEventListener("popstate", read);
  cursor.addEventListener("move", () => {
    showAlert("");
    remember(parametersOf(cursor));
  });
}
