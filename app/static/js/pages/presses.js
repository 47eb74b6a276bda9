// @ts-check
// One gesture is one press. By the second half of a double click, or a held key's next repeat, the
// page may have changed, and another command would be sent that nobody meant.

const SENDS = [
  "[data-acts]",
  "button[hx-post]",
  "form:is([hx-post], [method=post]) button:not([type=button])",
].join();

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function onClick(event) {
  const { detail, target } = event;
  if (detail > 1 && target instanceof Element && target.closest(SENDS)) drop(event);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const { repeat, key, target } = event;
  if (!repeat || !(target instanceof Element)) return;
  const presses = ["Enter", " "].includes(key) && target.matches(SENDS);
  const submits = key === "Enter" && target.matches("input, select");
  if (presses || submits) drop(event);
}

addEventListener("click", onClick, true);
addEventListener("keydown", onKeyDown, true);
