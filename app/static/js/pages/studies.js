// The studies' pages: copy buttons, and care that a refresh takes nothing from under the reader.
import { showAlert } from "./alert.js";

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  const label = button.firstElementChild;
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
  // A page served over plain HTTP from another machine has no `navigator.clipboard`.
  const copied = await navigator.clipboard?.writeText(source.value ?? source.textContent).then(
    () => true,
    () => false,
  );
  if (!copied && !document.execCommand("copy")) {
    showAlert("The browser did not let the page copy. The text is selected: copy it yourself.");
    return;
  }
  getSelection().removeAllRanges();
  button.focus();
  label.textContent = "Copied";
  setTimeout(() => (label.textContent = "Copy"), 2000);
}

function nameJudge(name) {
  const field = document.getElementById("judge-name");
  field.value = name;
  field.dispatchEvent(new Event("estimate"));
}

/** Fills in the judge's form, so that nothing is spent before the estimate and cap are seen. */
function offerToGoOn({ goOn: judge, cap }) {
  const limit = document.getElementById("judge-cap");
  // The server adds this suffix by itself, to a name that stands for another endpoint.
  nameJudge(judge.replace(/ \([0-9a-f]{6}\)$/, ""));
  if (cap) limit.value = cap;
  limit.focus();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
  const broken = target.closest("[data-go-on]");
  if (broken) offerToGoOn(broken.dataset);
});

// By a double click's second half, "Remove" may stand where "Stop" or "Put back" did.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest(".row-actions")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

document.addEventListener("change", ({ target }) => {
  const limit = Number(target.dataset.limit);
  if (!limit) return;
  const isOver = target.files[0]?.size > limit;
  target.setCustomValidity(isOver ? `This file is over the limit of ${limit / 1e6} MB.` : "");
  target.reportValidity();
});

document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr } }) => {
  if (elt.matches("[data-resets]") && xhr.status === 200) elt.reset();
  // The estimate of a judge that has begun is out of date.
  if (elt.id === "judge-form" && xhr.status === 200) nameJudge("");
});

let pairsWereOpen = false;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // A button that is replaced between the press and the release is never clicked.
  if (detail.target.id === "work" && document.querySelector(".rows :active"))
    detail.shouldSwap = false;
  if (detail.target.id !== "report") return;
  const selection = getSelection();
  if (!selection.isCollapsed && detail.target.contains(selection.anchorNode)) {
    detail.shouldSwap = false;
  }
  pairsWereOpen = Boolean(document.getElementById("every-pair")?.open);
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "report" && pairsWereOpen) {
    target.querySelector("#every-pair")?.setAttribute("open", "");
  }
  if (target.id === "study-form") target.querySelector("[aria-invalid]")?.focus();
});

// A rater's newest link, or the word that it was revoked, takes the place of a dead one.
document.addEventListener("htmx:oobAfterSwap", () => {
  const seen = new Set();
  for (const card of document.querySelectorAll("#links [data-rater]")) {
    if (seen.has(card.dataset.rater)) card.remove();
    seen.add(card.dataset.rater);
  }
});
