// The labelling page: the welcome, the practice, and then the queue.
import { Answers } from "../annotate/answers.js";
import { Drafts } from "../annotate/drafts.js";
import { Evidence } from "../annotate/evidence.js";
import { practise } from "../annotate/practice.js";
import { Queue, obtain, showDeadEnd } from "../annotate/queue.js";
import { retryNow } from "../annotate/retry.js";
import { screenOnShow, showScreen } from "../annotate/screen.js";
import { part } from "../dom.js";
import { addShortcut } from "../keys.js";

const answers = new Answers();
const evidence = new Evidence();

function addReading(name, key, meaning, isAtHand = () => true) {
  const dialog = part(name);
  const open = () => isAtHand() && dialog.showModal();
  part(`show-${name}`).addEventListener("click", open);
  addShortcut([key], meaning, open);
  dialog.addEventListener("keydown", (event) => {
    const isOwnKey = event.key.toLowerCase() === key && !event.ctrlKey && !event.metaKey;
    if (event.repeat || !(isOwnKey || event.key === "Escape")) return;
    // A closed dialog keeps the focus until the next frame, and would swallow a quick key.
    document.activeElement.blur();
    dialog.close();
  });
}

const asking = () => screenOnShow() === "question";
const addKey = (keys, meaning, run) => addShortcut(keys, meaning, (key) => asking() && run(key));
const way = (key) => (/Right|End|k/.test(key) ? 1 : -1);

addReading("guideline", "g", "The guideline");
addReading("briefing", "b", "The briefing: all that the team was told", asking);
addKey(["ArrowLeft", "ArrowRight", "j", "k"], "Earlier or later action", (key) =>
  evidence.step(way(key)),
);
addKey(["Shift+ArrowLeft", "Shift+ArrowRight"], "Earlier or later round", (key) =>
  evidence.stepRound(way(key)),
);
addKey(["Home", "End"], "First or last action", (key) => evidence.toEnd(way(key)));
addKey(["a"], "Back to the action in question", () => evidence.home());
addKey(["c"], "Change which actions are listed", () => evidence.timeline.nextFilter());
addKey(["/"], "Find in the timeline", () => evidence.timeline.search.focus());
addKey(["+", "=", "-"], "Zoom the map", (key) =>
  key === "-" ? evidence.map.zoomOut() : evidence.map.zoomIn(),
);
addKey(["0"], "Show the whole team", () => evidence.map.follow(null));
part("retry").addEventListener("click", retryNow);
// A button that was clicked gives the focus back, so that Enter still means "go on".
document.addEventListener(
  "click",
  ({ detail, target }) => {
    if (detail && !target.closest("dialog")) target.closest("button")?.blur();
  },
  { capture: true },
);

async function welcome() {
  const drafts = new Drafts(part("main").dataset.identity);
  if (!drafts.get("practice")) {
    showScreen("welcome");
    await new Promise((onward) => {
      part("begin").addEventListener("click", onward);
      answers.offer({ onward });
    });
  }
  answers.wait();
  // Only the question of CCE has known answers to practise on.
  if ("cce" in part("main").dataset) {
    await practise(await obtain("practice"), evidence, answers, drafts);
  }
  answers.wait();
  await obtain("practice", {});
  drafts.set("practice");
}

try {
  if (!("practised" in part("main").dataset)) await welcome();
  await new Queue(evidence, answers).start();
} catch (error) {
  showDeadEnd(error);
}
