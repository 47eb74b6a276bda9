// A sweep's page: a refresh must take nothing from under the reader.
const scrolled = new Map();
const regions = () => document.querySelectorAll("#report .scrolls");

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "report") return;
  const selection = getSelection();
  const isSelecting = !selection.isCollapsed && detail.target.contains(selection.anchorNode);
  // htmx gives the focus back only to an element with an id, and would close an open list.
  const focused = detail.target.querySelector(":focus-visible:not([id]), form:focus-within");
  if (isSelecting || focused) detail.shouldSwap = false;
  for (const region of regions()) {
    scrolled.set(region.parentElement.id, [region.scrollLeft, region.scrollTop]);
  }
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "report") return;
  for (const region of regions()) {
    region.scrollTo(...(scrolled.get(region.parentElement.id) ?? [0, 0]));
  }
});
