// The parameters in a page's URL, so that a link opens what was on show.

// Browsers refuse to rewrite the URL more than about ten times a second.
const MIN_GAP_MS = 150;
let waiting = {};
let timer = null;

export const asked = (name) => new URLSearchParams(location.search).get(name);

/** The present URL with these parameters changed. Null removes one. */
export function urlWith(changes) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value == null) query.delete(name);
    else query.set(name, value);
  }
  return `${location.pathname}${query.size ? `?${query}` : ""}`;
}

function flush() {
  timer = null;
  if (!Object.keys(waiting).length) return;
  history.replaceState(null, "", urlWith(waiting));
  waiting = {};
  timer = setTimeout(flush, MIN_GAP_MS);
}

export function remember(changes) {
  // In a notebook's frame, the page has no URL of its own.
  if (location.protocol === "about:") return;
  Object.assign(waiting, changes);
  if (timer === null) flush();
}

addEventListener("popstate", () => (waiting = {}));
