// @ts-check
// The form that starts a sweep: its list of tasks, and its fields in the page's address.
const form = /** @type {HTMLFormElement} */ (document.getElementById("sweep-form"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("task-search"));
const list = /** @type {HTMLElement} */ (document.getElementById("task-list"));
const ticked = /** @type {HTMLElement} */ (document.getElementById("tasks-ticked"));
const boxes = [...list.querySelectorAll("input")];

function countTicked() {
  ticked.textContent = `${boxes.filter((box) => box.checked).length} ticked`;
}

search.addEventListener("input", (event) => {
  // A search changes nothing in the sweep, so it asks for no new estimate.
  event.stopPropagation();
  const words = search.value.toLowerCase().split(/\s+/);
  for (const row of list.querySelectorAll("li")) {
    row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  }
});

document.getElementById("untick-tasks")?.addEventListener("click", () => {
  for (const box of boxes) box.checked = false;
  form.dispatchEvent(new Event("input"));
});

form.addEventListener("input", () => {
  countTicked();
  document.getElementById("refusal")?.replaceChildren();
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  history.replaceState(null, "", `?${new URLSearchParams(fields)}`);
});

countTicked();
