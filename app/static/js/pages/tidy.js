// @ts-check
// Selecting items in a list. The selection outlasts the list's pages, its refreshes and a reload.
import { h, part, setText } from "../dom.js";

// As on the server, where it keeps the address short enough for a proxy.
const MAX_SELECTED = 250;
const KEY = "selected-items";

/** @param {HTMLFormElement} form */
function offerSelecting(form) {
  const [all, go, start] = ["select-all", "select-go", "select-start"].map(
    (id) => /** @type {HTMLButtonElement} */ (part(id)),
  );
  const count = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
  const boxes = () =>
    /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(".item-box")]);

  /** Null unless the user is selecting in this kind of list. @returns {string[] | null} */
  function selected() {
    const stored = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    return stored.kind === form.dataset.kind ? stored.ids : null;
  }

  /** @param {string[] | null} ids */
  function select(ids) {
    const kept = ids && [...new Set(ids)].slice(0, MAX_SELECTED);
    sessionStorage.setItem(KEY, JSON.stringify({ kind: form.dataset.kind, ids: kept }));
    show();
  }

  function show() {
    const ids = selected();
    document.body.toggleAttribute("data-selecting", Boolean(ids));
    for (const box of boxes()) box.checked = ids?.includes(box.value) ?? false;
    all.hidden = go.hidden = !ids;
    go.disabled = !ids?.length;
    setText(start, ids ? "Cancel" : "Select to tidy up");
    const limit = ids?.length === MAX_SELECTED ? ", the most at once" : "";
    setText(count, ids ? `${ids.length} selected${limit}` : "");
    for (const input of form.querySelectorAll("input")) input.remove();
    form.append(...(ids ?? []).map((value) => h("input", { type: "hidden", name: "id", value })));
  }

  // A double click would start and cancel.
  start.addEventListener("click", ({ detail }) => detail < 2 && select(selected() ? null : []));
  all.addEventListener("click", () =>
    select([...(selected() ?? []), ...boxes().map((box) => box.value)]),
  );
  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.matches(".item-box"))) return;
    const others = (selected() ?? []).filter((id) => id !== target.value);
    select(target.checked ? [...others, target.value] : others);
  });
  for (const name of ["htmx:afterSwap", "htmx:afterSettle"]) document.addEventListener(name, show);
  addEventListener("pageshow", show);
  show();
}

const form = part("item-select");
if (form instanceof HTMLFormElement) offerSelecting(form);
document.querySelector("form.tidy")?.addEventListener("submit", () => {
  sessionStorage.removeItem(KEY);
});
