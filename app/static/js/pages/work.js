// @ts-check
// The list of work. Its rows come and go, and a press must reach only the row that was meant.

const rows = document.getElementById("work");

// By a double click's second half, another row's button may be under the pointer.
rows?.addEventListener("click", (event) => {
  const isButton = event.target instanceof Element && event.target.closest("button");
  if (isButton && event.detail > 1) event.preventDefault();
});

rows?.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  const isRefresh = detail.requestConfig.verb === "get";
  if (isRefresh && rows.querySelector(":is(button, a):active")) detail.shouldSwap = false;
});

rows?.addEventListener("htmx:afterSwap", () => document.dispatchEvent(new Event("workchanged")));
