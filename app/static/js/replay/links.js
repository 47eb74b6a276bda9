// A link to an action or another event. It moves the replay, and can be copied or opened in another tab.
import { h } from "../dom.js";
import { urlWith } from "../url.js";

function link(address, go, attributes, content) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go();
  };
  return h("a", { href: urlWith(address), onclick, ...attributes }, ...content);
}

export const actionLink = (cursor, action, attributes, ...content) =>
  link({ action, turn: null }, () => cursor.goToAction(action), attributes, content);

export const eventLink = (cursor, seq, attributes, ...content) =>
  link({ action: null, turn: seq }, () => cursor.go(cursor.indexFrom(seq)), attributes, content);
