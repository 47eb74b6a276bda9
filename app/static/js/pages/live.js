// The live page: joins the chosen view's socket to its stage and to the panes.
import { fill, h, part, setText } from "../dom.js";
import { addShortcut } from "../keys.js";
import { showAbout } from "../live/about.js";
import { Commands } from "../live/commands.js";
import { addSeatLinks } from "../live/seat-links.js";
import { GridStage, SeatStage, WorldStage } from "../live/stages.js";
import { ALL, Views, WORLD, addViewKeys } from "../live/views.js";
import { showWaits } from "../live/waits.js";
import { LiveWorkflow } from "../live/workflow.js";
import { Run } from "../net/run.js";
import { Stream } from "../net/stream.js";
import { showFigures } from "../panes/figures.js";
import { GoalPane } from "../panes/goal.js";
import { showOutcome } from "../panes/outcome.js";
import { TalkPane } from "../panes/talk.js";
import { showAlert } from "./alert.js";
import { addMapKeys } from "./map-keys.js";

const { episode: id, lastSeq } = part("live").dataset;

const run = new Run(id, showInfo, () => showMissing(true));
const commands = new Commands(part("commands"), part("status").firstElementChild, run, showAlert);
const views = new Views(part("views"), openView);
const goal = new GoalPane(part("goal"));
const workflow = new LiveWorkflow(part("workflow"), id, run);
const talk = new TalkPane(part("talk"), { before: [workflow.tab] });
let stream = null;
let stage = null;

function watch(view, onchange, onstate) {
  return new Stream({
    id,
    view,
    history: run.info?.last_seq ?? Number(lastSeq),
    onchange,
    onstate,
  });
}

function openView() {
  stream?.close();
  stage?.close();
  stage = null;
  fill(part("stage"), h("p", { class: "empty" }, "Joining the episode…"));
  stream = watch(
    [WORLD, ALL].includes(views.current) ? null : views.current,
    showEvents,
    showConnection,
  );
}

function showEvents(episode, events) {
  const Stage = episode.viewer ? SeatStage : views.current === ALL ? GridStage : WorldStage;
  views.offer(episode.looks);
  if (!stage) showAbout(episode);
  stage ??= new Stage(part("stage"), episode, { run, watch, linkTo: views.linkTo });
  stage.update(episode, events);
  stage.setLive(isAtWork(run.info));
  goal.update(episode);
  talk.update(episode);
  workflow.update(episode, stage.map, talk);
  setText(part("round"), String(episode.round));
  part("rounds-used").value = episode.round;
  // A seat's view carries no notes, so those already on show stay.
  const warnings = episode.warnings.filter(Boolean);
  if (warnings.length > part("warnings").children.length) {
    fill(
      part("warnings"),
      warnings.map((note) => h("p", { class: "notice warn literal" }, `Warning: ${note}`)),
    );
  }
  if (!events || events.some(({ kind }) => kind === "control" || kind === "end")) run.refresh();
}

function showMissing(isMissing) {
  part("missing").hidden = !isMissing;
  part("commands").hidden = part("outcome").hidden = isMissing;
}

function showInfo(info) {
  showMissing(false);
  commands.update(info);
  showFigures(part("figures"), info);
  showOutcome(part("outcome"), info, `/episodes/${id}/replay`);
  showWaits(part("waits"), info.waits);
  stage?.setLive(isAtWork(info));
}

// While a call is held up, nobody is shown as thinking.
function isAtWork(info) {
  return info?.status === "running" && !info.waits.length;
}

function showConnection(state, reason) {
  part("connection").hidden = state !== "reconnecting";
  setText(
    part("connection"),
    "The connection was lost. Reconnecting… If this lasts, check that `agentworld serve` is still running.",
  );
  if (state !== "refused") return;
  const way =
    views.current === WORLD
      ? h("a", { href: "/" }, "See the episodes")
      : views.linkTo(WORLD, {}, "Show the world");
  fill(part("stage"), h("p", { class: "empty literal" }, `${reason} `, way));
}

addViewKeys(views);
addShortcut(["j", "k"], "Earlier or later turn, in a seat's view", (key) =>
  stage?.turns?.step(key === "k" ? 1 : -1),
);
addShortcut(["c"], "Switch between Chat and Actions", () => talk.next());
part("show-about").addEventListener("click", () => part("about").showModal());
addShortcut(["i"], "About the task, its seats and this page", () => part("about").showModal());
addMapKeys(() => stage?.map);
if (part("seat-links")) addSeatLinks(part("seat-links"), part("show-seat-links"), id);
openView();
