// Keyboard shortcuts, and the list of them that `?` opens.
import { fill, h } from "./dom.js";

const NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
const shortcuts = [];

/**
 * Without `run` the keys are only listed: the element that has the focus handles them.
 * With `once`, a key that is held down does not repeat.
 */
export function addShortcut(keys, meaning, run, { once = false } = {}) {
  shortcuts.push({ keys, meaning, run, once });
}

function keyName(key) {
  if (key.startsWith("Shift+")) return `Shift+${keyName(key.slice(6))}`;
  if (/^[A-Z]$/.test(key)) return `Shift+${key}`;
  return NAMES[key] ?? (key.length > 1 ? key : key.toUpperCase());
}

export function showShortcuts() {
  const dialog = document.getElementById("keys");
  fill(
    dialog.querySelector("dl"),
    shortcuts.map(({ keys, meaning }) => [
      h(
        "dt",
        {},
        keys.map((key) => h("kbd", {}, keyName(key))),
      ),
      h("dd", {}, meaning),
    ]),
  );
  dialog.showModal();
}

// A click leaves the focus on its button, but only someone who tabbed there means Space for it.
let clicked = null;
document.addEventListener("pointerdown", ({ target }) => (clicked = target.closest?.("button, summary")));
document.addEventListener("focusin", ({ target }) => target === clicked || (clicked = null));

function isForTarget({ key, target }) {
  if (target.closest?.("input:not([data-page-keys]), select, textarea, dialog")) return true;
  return key === " " && target !== clicked && Boolean(target.closest?.("button, summary"));
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  // Caps Lock must not turn a plain letter into its Shift shortcut.
  const key = event.key?.length === 1 && !event.shiftKey ? event.key.toLowerCase() : event.key;
  const find = (name) => shortcuts.find(({ keys, run }) => run && keys.includes(name));
  const name = event.shiftKey && find(`Shift+${key}`) ? `Shift+${key}` : key;
  if (!find(name) || isForTarget(event)) return;
  event.preventDefault();
  if (!(event.repeat && find(name).once)) find(name).run(name);
});
