// What a condition shows a seat beyond its sight: its teammates, or the notice board.
import { fill, h } from "../dom.js";
import { itemList } from "../format.js";

const line = (name, text) => h("p", { class: "literal" }, h("strong", {}, name), ` ${text}`);

function teammateLine({ id, x, y, bag, gear, brief, last_action: action }) {
  const facts = [
    `is at (${x}, ${y}).`,
    `Bag: ${itemList(bag) || "nothing"}.`,
    `Equipped: ${Object.values(gear).join(", ") || "nothing"}.`,
    brief && `Brief: ${brief}`,
    `Last action: ${action ?? "none"}.`,
  ];
  return line(id, facts.filter(Boolean).join(" "));
}

function boardLines(board) {
  const notes = Object.entries(board).map(([title, { sender, round, text }]) =>
    line(title, `(${sender}, round ${round}) ${text}`),
  );
  return notes.length ? notes : h("p", { class: "muted" }, "Empty. Post a note under All tools.");
}

export function showGiven(host, { teammates, board, tools, own }) {
  const heading = (text) => h("h2", { class: "eyebrow" }, text);
  const mustTalk = tools && !own && !tools.includes("move_character");
  host.hidden = !(teammates || board || mustTalk);
  fill(
    host,
    mustTalk && [heading("Discussion"), h("p", {}, "In this round you can only chat or wait.")],
    teammates && [heading("Your teammates"), teammates.map(teammateLine)],
    board && [heading("Notice board"), boardLines(board)],
  );
}
