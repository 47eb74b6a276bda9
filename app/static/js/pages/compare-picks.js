// @ts-check
// Ticking two episodes of a list, to compare them. The ticks outlast the list's pages and refreshes.
import { setText } from "../dom.js";

const bar = /** @type {HTMLElement} */ (document.getElementById("picks"));
const [hint, clear, link] = /** @type {[HTMLElement, HTMLElement, HTMLAnchorElement]} */ (
  /** @type {unknown} */ (bar.children)
);
/** The ticked episodes' tasks, by id. @type {Map<string, string | undefined>} */
const picked = new Map();

function show() {
  const [[a, b], [task]] = [picked.keys(), picked.values()];
  for (const box of document.querySelectorAll("input.pick")) {
    if (!(box instanceof HTMLInputElement)) continue;
    box.checked = picked.has(box.value);
    box.disabled = !box.checked && Boolean(b || (a && box.dataset.task !== task));
  }
  const hints = [
    "Tick two episodes of a task to see them side by side.",
    `Now tick another episode of ${task}.`,
    `Episodes ${a} and ${b} of ${task}.`,
  ];
  setText(hint, hints[picked.size]);
  bar.toggleAttribute("data-picking", picked.size > 0);
  clear.hidden = !a;
  link.hidden = !b;
  if (b) link.search = String(new URLSearchParams({ a, b }));
}

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.matches(".pick"))) return;
  if (target.checked) picked.set(target.value, target.dataset.task);
  else picked.delete(target.value);
  show();
});
clear.addEventListener("click", () => {
  picked.clear();
  show();
});
for (const name of ["htmx:afterSwap", "htmx:afterSettle"]) document.addEventListener(name, show);
addEventListener("pageshow", show);
show();
