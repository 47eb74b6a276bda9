// A link to an action. It moves the replay, and can be copied or opened in another tab.
import { h } from "../dom.js";
import { urlWith } from "../url.js";

export function actionLink(cursor, action, attributes, ...content) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    cursor.goToAction(action);
  };
  return h("a", { href: urlWith({ action, turn: null }), onclick, ...attributes }, ...content);
}
