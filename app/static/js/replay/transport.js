// The replay's controls: play, step, speed and the scrubber, and their keys.
import { fill, h, setText } from "../dom.js";
import { addShortcut } from "../keys.js";
import { SPEEDS } from "./cursor.js";
import { Scrubber } from "./scrubber.js";

function momentInWords({ moment: { turn }, index, last }) {
  if (!turn) return index === last ? "End" : "Start";
  return turn.kind === "action" ? `Action #${turn.number}` : "Lost turn";
}

function addKeys(cursor, scrubber) {
  const pair = (keys, meaning, step) =>
    addShortcut(keys, meaning, (key) => step(key === keys[1] ? 1 : -1));
  addShortcut([" "], "Play or pause", () => cursor.toggle());
  pair(["ArrowLeft", "ArrowRight"], "Previous or next action", (by) => cursor.stepAction(by));
  pair(["Shift+ArrowLeft", "Shift+ArrowRight"], "Previous or next round", (by) =>
    cursor.stepRound(by),
  );
  pair(["Home", "End"], "Start or end", (by) => cursor.go(by > 0 ? cursor.last : 0));
  pair(["p", "n"], "Previous or next mark on the scrubber", (by) => scrubber.stepMark(by));
  pair([",", "."], "Slower or faster", (by) =>
    cursor.setSpeed(SPEEDS[SPEEDS.indexOf(cursor.speed) + by]),
  );
}

/** Fills `host`, and gives the scrubber. */
export function addTransport(host, cursor, events) {
  const scrubber = new Scrubber(cursor, events);
  const button = (name, key, sign, onclick) =>
    h(
      "button",
      { type: "button", "aria-label": name, title: `${name} (${key})`, onclick },
      h("span", { class: `sign ${sign}` }),
    );
  const play = button("Play", "Space", "sign-play", () => cursor.toggle());
  play.classList.add("primary");
  const speed = h(
    "select",
    {
      "aria-label": "Speed",
      title: "Speed (, and .)",
      onchange: () => cursor.setSpeed(Number(speed.value)),
    },
    SPEEDS.map((value) => h("option", { value }, `${value}×`)),
  );
  const place = h("p", { class: "transport-place", id: "moment" });
  const enlarge = () => {
    enlarger.ariaPressed = host.toggleAttribute("data-large-map");
  };
  const enlarger = button("Enlarge the map", "E", "sign-frame", enlarge);
  enlarger.ariaPressed = false;
  addShortcut(["e"], "Enlarge the map, or bring the graph back", enlarge);
  fill(
    host,
    button("Previous action", "←", "sign-step sign-back", () => cursor.stepAction(-1)),
    play,
    button("Next action", "→", "sign-step", () => cursor.stepAction(1)),
    scrubber.element,
    place,
    speed,
    enlarger,
  );

  function showMoment() {
    setText(place, momentInWords(cursor));
    scrubber.update(`${momentInWords(cursor)}, round ${cursor.moment.round}`);
  }
  function showPace() {
    const name = cursor.playing ? "Pause" : "Play";
    Object.assign(play, { ariaLabel: name, title: `${name} (Space)` });
    play.firstChild.className = `sign sign-${name.toLowerCase()}`;
    speed.value = cursor.speed;
  }
  cursor.addEventListener("move", showMoment);
  cursor.addEventListener("pace", showPace);
  showMoment();
  showPace();
  addKeys(cursor, scrubber);
  return scrubber;
}
