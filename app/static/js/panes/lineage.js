// Keeps a running fork's row, beside its parent's, up to date.
import { setText } from "../dom.js";
import { percent } from "../format.js";

export function showForkOutcome({ id, status, partial, rounds, actions }) {
  const row = document.querySelector(`#lineage [data-episode="${id}"]`);
  if (!row) return;
  const cell = (name) => row.querySelector(`[data-shows="${name}"]`);
  const mark = cell("status").firstElementChild;
  mark.dataset.status = status;
  setText(mark, status);
  setText(cell("partial"), partial == null ? "–" : percent(partial));
  setText(cell("rounds"), String(rounds));
  setText(cell("actions"), String(actions));
}
