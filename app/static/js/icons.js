// Finds the icon for a name, and makes it an element.
import { PATHS } from "../vendor/game-icons/paths.js";
import { FALLBACKS, NAMES } from "./icon-names.js";

const SVG = "http://www.w3.org/2000/svg";

// Users choose names, and `constructor` is one that every object seems to hold.
const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

export function iconName(kind, name = "") {
  const table = own(NAMES, kind);
  const lower = name.toLowerCase();
  const tries = [lower.replaceAll("-", "_"), ...lower.split(/[-_ ]/).reverse()];
  const found = tries.map((key) => own(table, key)).find(Boolean);
  return found ?? own(FALLBACKS, kind) ?? FALLBACKS.other;
}

export const iconPath = (icon) => PATHS[icon];

export function iconElement(kind, name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 512 512");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  const path = svg.appendChild(document.createElementNS(SVG, "path"));
  path.setAttribute("d", iconPath(iconName(kind, name)));
  return svg;
}
