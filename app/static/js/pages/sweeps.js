// A sweep's page: a refresh must take nothing from under the reader.
const scrolled = new Map();
const regions = () => document.querySelectorAll("#report .scrolls");
const stops = (part) => [...part.querySelectorAll("a, [tabindex]")];
// What the report had when its refresh began: the focus, and the baseline that was picked.
let focus = null;
let baseline;

function isInUse(part) {
  const selection = getSelection();
  const isSelecting = !selection.isCollapsed && part.contains(selection.anchorNode);
  return isSelecting || (CSS.supports("selector(:open)") && part.querySelector("select:open"));
}

/** htmx gives the focus back only to an element with an id. */
function placeOfFocus(report) {
  const element = report.querySelector(":focus:not([id])");
  const part = element?.closest("section[id], #report");
  return (
    element && { id: part.id, href: element.getAttribute("href"), at: stops(part).indexOf(element) }
  );
}

function restoreFocus({ id, href, at }) {
  const offered = stops(document.getElementById(id) ?? document.getElementById("report"));
  // The ranking may have moved its row.
  const same = [offered[at], ...offered].find((stop) => stop?.getAttribute("href") === href);
  (same ?? offered[at])?.focus({ preventScroll: true });
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { target, serverResponse } = detail;
  if (!serverResponse || !["report", "progress"].includes(target.id)) return;
  if (isInUse(target)) {
    detail.shouldSwap = false;
    document.getElementById("held").hidden = false;
  }
  if (target.id !== "report") return;
  focus = placeOfFocus(target);
  baseline = document.getElementById("baseline")?.value;
  for (const region of regions()) {
    scrolled.set(region.parentElement.id, [region.scrollLeft, region.scrollTop]);
  }
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (!isInUse(document.querySelector("main"))) document.getElementById("held").hidden = true;
  if (target.id !== "report") return;
  for (const region of regions()) {
    region.scrollTo(...(scrolled.get(region.parentElement.id) ?? [0, 0]));
  }
  const picker = document.getElementById("baseline");
  if (picker && baseline) picker.value = baseline;
  if (focus) restoreFocus(focus);
});
