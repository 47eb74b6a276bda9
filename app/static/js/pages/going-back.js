// @ts-check
// A page that the browser keeps for Back must show its forms as they were left.

// WebKit resets each field with `autocomplete="off"`, and tells no script. So Start would send
// other settings, and another cap, than those whose estimate is on show.
addEventListener("pagehide", () => {
  for (const field of document.querySelectorAll("form:not([data-resets]) :is(input, option)")) {
    if (field instanceof HTMLOptionElement) field.defaultSelected = field.selected;
    if (!(field instanceof HTMLInputElement)) continue;
    if (["checkbox", "radio"].includes(field.type)) field.defaultChecked = field.checked;
    else field.defaultValue = field.value;
  }
});

// htmx leaves a request marked as under way if its answer leads to another page.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const busy of document.querySelectorAll(".htmx-request")) {
    busy.classList.remove("htmx-request");
  }
});
