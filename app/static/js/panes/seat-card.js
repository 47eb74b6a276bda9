// One seat at a glance: its health, needs, bag and last action.
import { fill, h } from "../dom.js";
import { commitsOf, isPart, isStationary } from "../episode/town.js";
import { agentOf, callOf, faultOf } from "../episode/wording.js";
import { words } from "../format.js";
import { iconElement } from "../icons.js";
import { tokenElement } from "../looks.js";

function gauge(name, value, most) {
  if (value == null || !most) return null;
  const label = `${name} ${value} of ${most}`;
  const bar = h("span", { class: "gauge-bar" });
  bar.style.setProperty("--share", value / most);
  const attributes = {
    class: `gauge gauge-${name}`,
    role: "img",
    "aria-label": label,
    title: label,
    "data-low": value <= most / 4,
  };
  return h(
    "span",
    attributes,
    iconElement("state", name),
    bar,
    h("span", { class: "gauge-value" }, value),
  );
}

function itemChip(item, amount, worn) {
  const label = worn ? `${words(item)}, equipped` : `${amount} ${words(item)}`;
  const name = h("span", { class: "item-name" }, words(item));
  return h(
    "span",
    { class: `item${worn ? " worn" : ""}`, role: "img", "aria-label": label, title: label },
    iconElement("item", item),
    !worn && amount,
    name,
  );
}

function doing(seat, turn, thinking, unmanned) {
  if (seat.hp === 0) return h("span", { class: "tag bad" }, "knocked out");
  if (seat.retired) return h("span", { class: "tag" }, "retired");
  if (thinking) return h("span", { class: "thinking" }, "thinking");
  if (unmanned) return h("span", { class: "tag" }, "no worker");
  if (!turn) return "no turn yet";
  const walking = turn.outcome === "walking" && turn.tool !== "move_character";
  const fault = faultOf(turn) && h("span", { class: "tag bad" }, faultOf(turn));
  return [fault, walking && h("span", { class: "seat-walking" }, "off to "), callOf(turn)];
}

export class SeatCard {
  #id;
  #room;
  #shown = [];
  #body = h("div", { class: "seat-body" });

  /** With `onpick`, the card is a button that follows the seat. `room` is how many items fit. */
  constructor(episode, id, { onpick, room = Infinity } = {}) {
    [this.#id, this.#room] = [id, room];
    const [look, info] = [episode.looks.get(id), episode.start.seats[id]];
    const about = `${id}: ${words(info.role)}, played by ${agentOf(info)}`;
    const attributes = {
      type: "button",
      class: "covers",
      "aria-label": `Follow ${id}`,
      "aria-pressed": "false",
    };
    this.button = onpick && h("button", { ...attributes, onclick: () => onpick(id) }, id);
    const role = !id.startsWith(info.role) && h("span", { class: "muted" }, ` ${words(info.role)}`);
    const remote = info.agent === "remote" && [" ", h("span", { class: "tag" }, "remote")];
    const name = h("p", { class: "seat-name" }, this.button || id, remote, role);
    this.element = h(
      "li",
      { class: "seat-card", "data-seat": id, title: about },
      tokenElement(look),
      name,
      this.#body,
    );
    this.element.style.setProperty("--seat", look.colour);
  }

  /** `live` says whether a runner is at work; without one, nobody is thinking. */
  update(episode, live) {
    const now = [
      episode.things.get(this.#id),
      episode.lastTurns.get(this.#id),
      live && episode.thinking.includes(this.#id),
      !episode.end && episode.isUnmanned?.(this.#id),
      isStationary(episode) && commitsOf(episode, this.#id),
    ];
    if (now.every((part, i) => part === this.#shown[i])) return;
    this.#shown = now;
    const [seat, turn, thinking, unmanned, commits] = now;
    const items = [
      ...Object.entries(seat.bag ?? {})
        .filter(([item]) => !commits || isPart(episode, item))
        .map(([item, amount]) => itemChip(item, amount, false)),
      ...Object.values(seat.gear ?? {}).map((item) => itemChip(item, 1, true)),
    ];
    const rest = items
      .splice(items.length > this.#room ? this.#room - 1 : Infinity)
      .map(({ title }) => title);
    const more = {
      class: "item worn",
      role: "img",
      title: rest.join("; "),
      "aria-label": rest.join("; "),
    };
    if (rest.length) items.push(h("span", more, `+${rest.length}`));
    fill(
      this.#body,
      h(
        "p",
        { class: "seat-doing", title: turn && `${callOf(turn)}: ${turn.result ?? turn.reason}` },
        doing(seat, turn, thinking, unmanned),
      ),
      h(
        "p",
        { class: "seat-gauges" },
        !isStationary(episode) && gauge("health", seat.hp, seat.max_hp),
        gauge("allowance", seat.allowance, episode.start.channel?.allowance),
        gauge("food", seat.food, 100),
        gauge("warmth", seat.warmth, 100),
      ),
      h(
        "p",
        { class: "seat-bag" },
        commits && h("span", { class: "seat-commits" }, commits),
        items.length || isStationary(episode)
          ? items
          : h("span", { class: "seat-empty" }, seat.bag ? "empty bag" : "bag not recorded"),
      ),
    );
  }
}
