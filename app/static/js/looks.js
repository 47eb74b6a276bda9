// A seat's colour, icon and number, which are the same on the map and in every pane.
import { h } from "./dom.js";
import { iconElement } from "./icons.js";

const LIGHT = "#ffffff";
const DARK = "#1d2230";

// Neighbours in the list differ most, because small teams use only its start.
const COLOURS = [
  ["#d23b2c", LIGHT],
  ["#2361d8", LIGHT],
  ["#f5b91e", DARK],
  ["#8a3fd1", LIGHT],
  ["#08858f", LIGHT],
  ["#f5852e", DARK],
  ["#d6358f", LIGHT],
  ["#22327a", LIGHT],
  ["#7a4a24", LIGHT],
  ["#7fd0f5", DARK],
  ["#1d7a3c", LIGHT],
  ["#861437", LIGHT],
  ["#c3e650", DARK],
  ["#c9a8f5", DARK],
  ["#363a42", LIGHT],
  ["#ffc4a3", DARK],
  ["#6fe3bd", DARK],
  ["#787410", LIGHT],
  ["#ff9ccb", DARK],
  ["#62748c", LIGHT],
];

/** For a message that a fork put in, whose sender is no seat. */
export const OBSERVER = { role: "observer", number: 0, colour: "var(--fork)", ink: "var(--panel)" };

/** `index` is the seat's place in the task; `number` tells apart those of one role, or is 0. */
export function lookOf(role, index, number) {
  const [colour, ink] = COLOURS[index % COLOURS.length];
  return { role, index, number, colour, ink };
}

/** From a start event's `seats`, a Map of each seat's look. */
export function looksOf(seats) {
  const all = Object.entries(seats);
  // Roles such as g1 and g2 have one icon, and in a large team colours repeat.
  const stem = (role) => role.replace(/\d+$/, "");
  return new Map(
    all.map(([seat, { role }], index) => {
      const alike = all.filter(([, other]) => stem(other.role) === stem(role)).map(([id]) => id);
      return [seat, lookOf(role, index, alike.length > 1 ? alike.indexOf(seat) + 1 : 0)];
    }),
  );
}

export function tokenElement(look) {
  const badge = look.number > 0 && h("span", { class: "token-number", "data-number": look.number });
  const icon = iconElement("role", look.role);
  const token = h("span", { class: "token", "aria-hidden": "true" }, icon, badge);
  token.style.setProperty("--seat", look.colour);
  token.style.setProperty("--seat-ink", look.ink);
  return token;
}
