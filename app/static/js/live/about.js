// @ts-check
// What the task is and who does what, as far as the view on show was told.
import { fill, h, setText } from "../dom.js";
import { agentOf } from "../episode/wording.js";
import { itemList, words } from "../format.js";
import { tokenElement } from "../looks.js";

/** @param {{start: any, looks: Map<string, any>}} episode */
export function showAbout({ start, looks }) {
  for (const place of document.querySelectorAll("[data-story]"))
    setText(place, start.scenario.task.story);
  const seats = [...looks].map(([seat, look]) => {
    const info = start.seats[seat];
    // A seat's view lacks its teammates' state, and an import may lack any of it.
    const { skills, bag, gear } = start.state[seat] ?? {};
    const levels = Object.entries(skills ?? {}).map(([name, level]) => `${words(name)} ${level}`);
    const held = [itemList(bag), ...Object.values(gear ?? {}).map(words)].filter(Boolean);
    const role = seat.startsWith(info.role) ? "" : `${words(info.role)}, `;
    const facts = [
      levels.length > 0 && `Skills: ${levels.join(", ")}.`,
      held.length > 0 && `Starts with ${held.join(", ")}.`,
    ];
    const brief = info.brief.replace(/^## .*\n/, "").replace(`You are ${seat}.`, "").trim();
    return h(
      "li",
      {},
      tokenElement(look),
      h(
        "p",
        { class: "literal" },
        h("strong", {}, seat),
        h("span", { class: "muted" }, ` ${role}played by ${agentOf(info)}. `),
        facts.filter(Boolean).join(" "),
        brief && [" Its brief: ", h("q", {}, brief)],
      ),
    );
  });
  fill(document.getElementById("about-seats"), seats);
}
