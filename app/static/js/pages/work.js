// @ts-check
// The list of work. Its rows come and go, and a press must reach only the row that was meant.

const rows = document.getElementById("work");

rows?.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  const isRefresh = detail.requestConfig.verb === "get";
  if (isRefresh && rows.querySelector(":is(button, a):active")) detail.shouldSwap = false;
});

rows?.addEventListener("htmx:afterSwap", () => document.dispatchEvent(new Event("workchanged")));
