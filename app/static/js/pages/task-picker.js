// Narrows the start form's list of tasks as the user types. The form is replaced after an error,
// so the document listens for it.
import { fill, setText } from "../dom.js";
import { plural } from "../format.js";

const ROWS = 9;
const everyGroup = new WeakMap();
const part = (name) => document.getElementById(`start-${name}`);

function narrowed(groups, words) {
  const copies = groups.map((group) => {
    const fits = ({ text, value }) =>
      words.every((word) => `${group.label} ${text} ${value}`.toLowerCase().includes(word));
    return fill(group.cloneNode(), [...group.cloneNode(true).children].filter(fits));
  });
  return copies.filter(({ children }) => children.length);
}

function narrow(search) {
  const list = part("task");
  if (!everyGroup.has(list)) everyGroup.set(list, [...list.children]);
  const [chosen, words] = [list.value, search.toLowerCase().match(/\S+/g) ?? []];
  const found = narrowed(everyGroup.get(list), words);
  const listed = words.length > 0 && found.length > 0;
  // The form always has a task, so a search that finds none leaves the choice alone.
  fill(list, found.length ? found : narrowed(everyGroup.get(list), []));
  if (listed) list.size = Math.min(ROWS, list.length + found.length);
  else list.removeAttribute("size");
  list.value = chosen;
  if (list.selectedIndex < 0) {
    list.selectedIndex = 0;
    list.dispatchEvent(new Event("change", { bubbles: true }));
  }
  const note = listed ? `${plural(list.length, "task")} found.` : "None fits. Try fewer words.";
  setText(part("task-note"), words.length ? note : "");
}

document.addEventListener(
  "input",
  ({ target }) => target === part("search") && narrow(target.value),
);
document.addEventListener("keydown", (event) => {
  // Enter would start an episode, perhaps a paid one, on whichever task came first.
  if (event.target !== part("search") || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  part("task").focus();
});
