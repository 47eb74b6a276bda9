// Narrows the start form's list of tasks as the user types, and keeps its seats those of the chosen
// task. The form is replaced after an error, so the document listens for it.
import { fill, h, setText } from "../dom.js";
import { plural } from "../format.js";
import { newKey } from "../net/api.js";

const ROWS = 9;
const SEAT = "start-seat";
let firstFound = null;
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
  const options = (groups) => groups.flatMap((group) => [...group.children]);
  const isChosen = ({ value }) => value === chosen;
  // A search never changes the choice, so the chosen task stays in the list.
  const kept =
    !options(found).some(isChosen) &&
    h("optgroup", { label: "Chosen before this search" }, options(everyGroup.get(list)).find(isChosen).cloneNode(true));
  fill(list, found.length ? [kept, found] : narrowed(everyGroup.get(list), []));
  if (listed) list.size = Math.min(ROWS, list.length + list.children.length);
  else list.removeAttribute("size");
  list.value = chosen;
  firstFound = listed ? options(found)[0].value : null;
  const note = listed
    ? `${plural(options(found).length, "task")} found. Click one, or press Enter for the first.`
    : "None fits. Try fewer words.";
  setText(part("task-note"), words.length ? note : "");
}

function choose(task) {
  part("task").value = task;
  part("task").dispatchEvent(new Event("change", { bubbles: true }));
}

// The seat outlives its list, which is replaced for each task, and is stale after Back.
function restoreSeat() {
  const [list, wanted] = [part("seat"), sessionStorage.getItem(SEAT) ?? ""];
  const isOffered = [...list.options].some(({ value }) => value === wanted);
  list.value = isOffered ? wanted : "";
  setText(part("seat-note"), isOffered ? "" : `This task has no seat ${wanted}. Choose again.`);
}

document.addEventListener("change", ({ target }) => {
  if (target !== part("seat")) return;
  sessionStorage.setItem(SEAT, target.value);
  setText(part("seat-note"), "");
});
document.addEventListener("htmx:afterSwap", ({ target }) => target === part("seat") && restoreSeat());
addEventListener("pageshow", () =>
  // The browser puts back what was chosen only after this event.
  setTimeout(() => {
    if (part("task").value !== part("seat").dataset.task) choose(part("task").value);
    else sessionStorage.setItem(SEAT, part("seat").value);
  }),
);
document.addEventListener(
  "input",
  ({ target }) => target === part("search") && narrow(target.value),
);
document.addEventListener("keydown", (event) => {
  // Enter would start an episode, perhaps a paid one, on whichever task came first.
  if (event.target !== part("search") || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter" && firstFound && event.target.value) choose(firstFound);
  part("task").focus();
});

// One visit starts the same settings once, even after a double click or a lost reply.
let key = newKey();
addEventListener("pageshow", ({ persisted }) => persisted && (key = newKey()));
document.addEventListener("htmx:configRequest", ({ target, detail }) => {
  if (target === part("form")) detail.parameters.key = key;
});
