// The page on which a person plays a seat: joins its line to the map, the panes and the controls.
import { fill, h, part, setText } from "../dom.js";
import { factsOf, kindOf, placeAt, whereIs } from "../episode/wording.js";
import { words } from "../format.js";
import { addShortcut } from "../keys.js";
import { WorldMap } from "../map/world-map.js";
import { TalkPane } from "../panes/talk.js";
import { Controls } from "../play/controls.js";
import { showCost } from "../play/cost.js";
import { showGiven } from "../play/given.js";
import { Handbook } from "../play/handbook.js";
import { Line, NO_ANSWER } from "../play/line.js";
import { AroundPane, OwnPane } from "../play/lists.js";
import { Menu } from "../play/menu.js";
import { Offers } from "../play/offers.js";
import { OwnThingsPane } from "../play/own-things.js";
import { Picture } from "../play/picture.js";
import { showCountdown, showNews, showStanding } from "../play/standing.js";
import { showAlert } from "./alert.js";
import { addMapKeys } from "./map-keys.js";

const { api, briefing, land, episode } = JSON.parse(part("play").dataset.setting);

const handbook = new Handbook(briefing.text);
const picture = new Picture(briefing, land);
const offers = new Offers(picture, handbook);
const line = new Line(api, showLine);
const controls = new Controls(line, briefing.tools, known);
const menu = new Menu(part("menu"), (offer) => controls.choose(offer));
const own = new OwnPane(part("own"), openMenu);
const around = land.stationary
  ? new OwnThingsPane(part("around"), (offer) => controls.choose(offer))
  : new AroundPane(part("around"), openMenu);
const talk = new TalkPane(part("talk"));
const pageTitle = document.title;
let map = null;
let shown = { turns: null, state: "joining" };

function known() {
  const others = (id) => id !== briefing.seat;
  return {
    things: [...picture.things.values()].filter(({ id }) => others(id)),
    seats: Object.keys(briefing.team).filter(others),
    places: Object.keys(land.places),
    bag: [...new Set([...Object.keys(picture.me?.bag ?? {}), ...Object.values(picture.me?.gear ?? {})])],
    recipes: handbook.recipes.map(({ item }) => item),
    items: handbook.recipes.flatMap(({ uses }) => [...uses.keys()]),
    listed: handbook.things,
  };
}

function canCall(tool) {
  return (picture.now?.tools ?? briefing.tools.map(({ name }) => name)).includes(tool);
}

function canReach({ tool, args: { to } }) {
  return tool !== "chat" || !to || (briefing.channel?.neighbours[briefing.seat].includes(to) ?? true);
}

function showDraft() {
  if (!part("cost")) return;
  const left = picture.now?.allowance ?? briefing.channel.allowance;
  // The observation is from before the seat's call.
  const sent = picture.messages.at(-1);
  const paid = sent?.round === picture.round ? (sent.cost ?? 0) : 0;
  showCost(part("cost"), part("say").elements.message.value, left - paid, briefing.channel);
}

function menuFor({ thing: id, item, clue, place, tile }) {
  if (clue) return { title: clue, offers: offers.forClue(clue) };
  if (item) return { title: words(item), note: handbook.about(item), offers: offers.forItem(item) };
  if (place) return { title: place, offers: offers.forPlace(place) };
  if (!id) return { title: placeAt(land, ...tile) ?? "This tile", offers: offers.forTile(...tile) };
  const thing = picture.things.get(id);
  const note = [kindOf(thing), ...factsOf(thing), whereIs(picture, thing)];
  return { title: id, note: note.filter(Boolean).join(" · "), offers: offers.forThing(thing) };
}

function openMenu(picked, x, y) {
  const offMap = picked.tile && !picked.thing && !land.rows[picked.tile[1]]?.[picked.tile[0]];
  if (offMap || ["over", "retired", "revoked"].includes(line.state)) return;
  if (land.stationary && picture.things.get(picked.thing)?.kind !== "seat") return;
  const content = menuFor(picked);
  const isAllowed = (offer) => offer && canCall(offer.tool) && canReach(offer);
  menu.open({ ...content, offers: content.offers.filter(isAllowed) }, x, y);
}

function showPicture() {
  picture.absorb(line);
  talk.update(picture);
  showNews(line, picture);
  if (!picture.now) return;
  map ??= new WorldMap(part("map"), { label: "What you see and remember", onpick: openMenu });
  const effects = Object.fromEntries(picture.things);
  map.update(picture, [{ delta: { effects } }]);
  own.update(picture);
  around.update(picture);
  showGiven(part("given"), picture.now);
  // A discussion ends, and chat with it.
  if (part("say")) part("say").hidden = !canCall("chat");
  setText(part("round"), String(picture.round));
  part("rounds-used").value = picture.round;
}

function showLine() {
  const { turns, state, outcome, knockedOut } = line;
  // The calls that a fork kept were another player's.
  const hasPlayed = turns.some(({ call }) => call && !call.kept);
  if (shown.state === "joining" && state !== "joining" && !hasPlayed && !outcome) showBriefing();
  if (state === "your_turn" && shown.state !== state) showAlert("");
  const isBack = line.connected && shown.connected === false;
  if (isBack && part("page-alert").textContent === NO_ANSWER) showAlert("");
  // However the turn was taken, what the menu offered was for that turn.
  if (shown.state === "your_turn" && shown.state !== state) menu.close();
  picture.end = outcome && { status: outcome };
  if (turns !== shown.turns || state !== shown.state || knockedOut !== shown.knockedOut)
    showPicture();
  shown = { turns, state, knockedOut, connected: line.connected };
  showStanding(line, episode);
  showCountdown(line);
  controls.update();
  showDraft();
  document.title = `${state === "your_turn" ? "Your move · " : ""}${pageTitle}`;
}

function showBriefing() {
  part("briefing").showModal();
}

fill(part("briefing-text"), handbook.elements());
fill(
  part("goal"),
  h("h2", { class: "eyebrow" }, "Goal"),
  handbook.goal.map((text) => h("p", { class: "literal" }, words(text))),
  briefing.brief && h("p", { class: "constraint literal" }, `Only you are told: ${briefing.brief}`),
);
part("show-briefing").addEventListener("click", showBriefing);
for (const type of ["input", "focusout"]) part("say")?.addEventListener(type, showDraft);
addShortcut(["b"], "Read the briefing", showBriefing);
const aroundKey = land.stationary ? "your own things" : "what is in sight; then ↑, ↓ and Enter";
addShortcut(["s"], `Go to ${aroundKey}`, () => around.focus());
addShortcut(["i"], "Go to your bag", () => own.focus());
addShortcut(["c"], "Switch between Chat and Actions", () => talk.next());
addMapKeys(() => map);
setInterval(() => showCountdown(line), 250);
controls.update();
line.follow();
