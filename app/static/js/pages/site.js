// What every page has: icons in its markup, the theme, the list of keys, and word of an outage.
import { iconElement } from "../icons.js";
import { addShortcut, showShortcuts } from "../keys.js";
import { lookOf, tokenElement } from "../looks.js";
import { showAlert } from "./alert.js";
import "./going-back.js";
import "./presses.js";

function define(tag, contentOf) {
  customElements.define(
    tag,
    class extends HTMLElement {
      connectedCallback() {
        this.replaceChildren(contentOf((name) => this.getAttribute(name)));
      }
    },
  );
}

define("game-icon", (read) => iconElement(read("kind"), read("name")));
define("seat-token", (read) =>
  tokenElement(lookOf(read("name"), Number(read("index")), Number(read("number")))),
);

const toggleTheme = () => document.dispatchEvent(new Event("themetoggle"));
document.getElementById("toggle-theme").addEventListener("click", toggleTheme);
document.getElementById("show-keys").addEventListener("click", showShortcuts);
addShortcut(["?"], "List the keys", showShortcuts);
addShortcut(["t"], "Switch between light and dark", toggleTheme);

document.addEventListener("htmx:sendError", () =>
  showAlert("The server does not answer. Check that `agentworld serve` is still running."),
);
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) =>
  showAlert(`The server answered with error ${xhr.status}. Reload the page to see why.`),
);
document.addEventListener("htmx:afterSwap", () => showAlert(""));
