// The replay's controls: play, step, speed and the scrubber, and their keys.
import { fill, h, setText } from "../dom.js";
import { addShortcut } from "../keys.js";
import { SPEEDS } from "./clock.js";
import { Scrubber } from "./scrubber.js";

function momentInWords({ moment: { turn }, index, last }) {
  if (!turn) return index === last ? "End" : "Start";
  return turn.kind === "action" ? `Action #${turn.number}` : "Lost turn";
}

const pair = (keys, meaning, step) =>
  addShortcut(keys, meaning, (key) => step(key === keys[1] ? 1 : -1));

function addKeys(cursor, scrubber) {
  pair(["ArrowLeft", "ArrowRight"], "Previous or next action", (by) => cursor.stepAction(by));
  pair(["Shift+ArrowLeft", "Shift+ArrowRight"], "Previous or next round", (by) =>
    cursor.stepRound(by),
  );
  pair(["p", "n"], "Previous or next mark on the scrubber", (by) => scrubber.stepMark(by));
}

export const button = (name, key, sign, onclick) =>
  h(
    "button",
    { type: "button", "aria-label": name, title: `${name} (${key})`, onclick },
    h("span", { class: `sign ${sign}` }),
  );

/** Gives a Clock's play button and its choice of speed, and adds the keys that any Clock has. */
export function addClockControls(clock) {
  const play = button("Play", "Space", "sign-play", () => clock.toggle());
  play.classList.add("primary");
  const speed = h(
    "select",
    {
      "aria-label": "Speed",
      title: "Speed (, and .)",
      onchange: () => clock.setSpeed(Number(speed.value)),
    },
    SPEEDS.map((value) => h("option", { value }, `${value}×`)),
  );
  function showPace() {
    const name = clock.playing ? "Pause" : "Play";
    Object.assign(play, { ariaLabel: name, title: `${name} (Space)` });
    play.firstChild.className = `sign sign-${name.toLowerCase()}`;
    speed.value = clock.speed;
  }
  clock.addEventListener("pace", showPace);
  showPace();
  addShortcut([" "], "Play or pause", () => clock.toggle());
  pair([",", "."], "Slower or faster", (by) =>
    clock.setSpeed(SPEEDS[SPEEDS.indexOf(clock.speed) + by]),
  );
  pair(["Home", "End"], "Start or end", (by) => clock.go(by > 0 ? clock.last : 0));
  return { play, speed };
}

/** Fills `host`, and gives the scrubber. */
export function addTransport(host, cursor, events) {
  const scrubber = new Scrubber(cursor, events);
  const { play, speed } = addClockControls(cursor);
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
  cursor.addEventListener("move", showMoment);
  showMoment();
  addKeys(cursor, scrubber);
  return scrubber;
}
