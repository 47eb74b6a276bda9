// The keys of a page's main map.
import { addShortcut } from "../keys.js";

/** `current()` gives the map, or nothing while the page has none. */
export function addMapKeys(current) {
  addShortcut(["+", "="], "Zoom in", () => current()?.zoomIn());
  addShortcut(["-"], "Zoom out", () => current()?.zoomOut());
  addShortcut(
    ["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"],
    "Pan, while the map has the focus",
  );
  addShortcut(["0"], "Frame the action", () => current()?.follow(null));
  addShortcut(["f"], "Follow the next seat", () => current()?.followNext());
}
