// Joins the replay's parts to one cursor. `source` is the server, or the exported file itself.
import { fill, h, part, setText } from "../dom.js";
import { Method } from "../graph/method.js";
import { addShortcut } from "../keys.js";
import { addViewKeys } from "../live/views.js";
import { looksOf } from "../looks.js";
import { showLoss } from "../loss/page.js";
import { addMapKeys } from "../pages/map-keys.js";
import { showFigures } from "../panes/figures.js";
import { GoalPane } from "../panes/goal.js";
import { TalkPane } from "../panes/talk.js";
import { TurnPane } from "../panes/turn.js";
import { followAddress } from "./address.js";
import { Below } from "./below.js";
import { Cursor } from "./cursor.js";
import { FindingsPane } from "./findings.js";
import { JobsForm } from "./jobs.js";
import { offerToReveal } from "./open-ties.js";
import { showScores } from "./scores.js";
import { addSearch } from "./search.js";
import { Theatre } from "./theatre.js";
import { addTransport } from "./transport.js";
import { WhyPane } from "./why.js";

// The map waits neither for the graph's code, which is large, nor for code that it may not need.
const loadVis = () => import("../../vendor/vis-network/vis-network.min.js");
const loadGraphPanel = () => import("../graph/panel.js");
const loadWorkflow = () => import("./workflow.js");

function sayFailure(host, error, again) {
  const retry = h("button", { type: "button", onclick: again }, "Try again");
  fill(host, h("p", { class: "empty literal" }, `${error.message} `, retry));
}

class Replay {
  #source;
  #info;
  #cursor;
  #story;
  #scrubber;
  #why;
  #findings;
  #graph = null;
  #jobs = null;
  #below = new Below(part("below"));

  constructor(source, info, events, ReplayWorkflow) {
    const [start, cursor] = [events[0], new Cursor(events)];
    [this.#source, this.#info, this.#cursor] = [source, info, cursor];
    this.#story = { start, looks: looksOf(start.seats), actions: cursor.actions };
    followAddress(cursor);
    this.#scrubber = addTransport(part("transport"), cursor, events);
    this.#why = new WhyPane({ ...this.#story, cursor, source, info });
    this.#findings = new FindingsPane(this.#story, cursor);
    showFigures(part("figures"), info);
    this.#addTheatre(events, ReplayWorkflow);
  }

  get cursor() {
    return this.#cursor;
  }

  #addTheatre(events, ReplayWorkflow) {
    const [cursor, source] = [this.#cursor, this.#source];
    const goal = new GoalPane(part("goal"));
    const prompt = new TurnPane((seq) => source.turn(seq));
    const workflow = ReplayWorkflow && new ReplayWorkflow(source, cursor, events, this.#below);
    const talk = new TalkPane(part("talk"), {
      before: [
        ...(workflow ? [workflow.tab] : []),
        { name: "Why", element: this.#why.element, update: () => this.#why.update() },
        { name: "Prompt", element: prompt.element, update: (episode) => prompt.update(episode) },
      ],
      after: [{ name: "Findings", ...this.#findings.tab }],
      onpick: ({ seq }) => cursor.go(cursor.indexFrom(seq)),
      lazy: true,
    });
    const onshow = (episode) => {
      goal.update(episode);
      talk.update(episode);
      workflow?.update(episode, theatre.stage.map, talk);
      setText(part("round"), String(episode.round));
      part("rounds-used").value = episode.round;
    };
    const theatre = new Theatre(part("stage"), part("views"), { source, cursor, events, onshow });
    addShortcut(["j", "k"], "The same seat's earlier or later turn", (key) =>
      cursor.stepTurn(key === "k" ? 1 : -1, theatre.viewer ?? cursor.moment.turn?.seat),
    );
    addShortcut(["c"], "Next tab: Why, Prompt, Chat, Actions, Findings", () => talk.next());
    addSearch(events, ({ kind, seq, seat }) => {
      if (kind.startsWith("worker_") && !theatre.viewer) workflow.pickWorker(seat, seq);
      else cursor.go(cursor.indexFrom(seq));
    });
    addViewKeys(theatre.views);
    addMapKeys(() => theatre.stage?.map);
    theatre.open();
  }

  explainLoss() {
    const { start, looks } = this.#story;
    showLoss(() => this.#source.explanation(), {
      looks,
      cursor: this.#cursor,
      below: this.#below,
      scrubber: this.#scrubber.element,
      hasRules: Boolean(start.scenario.rules),
    });
  }

  /** Loads the graphs and findings, or loads them again. `reveal` overrides a study's open ties. */
  async analyse(reveal = Boolean(this.#graph)) {
    const loading = [this.#source.graph(reveal), loadGraphPanel(), loadVis()];
    const [graph, { GraphPanel }] = await Promise.all(loading);
    if (graph.open_ties) {
      await offerToReveal(part("graph"), graph.open_ties);
      return this.analyse(true);
    }
    const edges = Map.groupBy(graph.network.edges, ({ method }) => method);
    const methods = graph.methods.map(
      (each) => new Method(each, edges.get(each.key) ?? [], graph.methods),
    );
    const analysis = { ...graph, ...this.#story, methods };
    this.#graph ??= new GraphPanel(part("graph"), this.#cursor, this.#info, (...choice) =>
      this.#explain(...choice),
    );
    this.#graph.show(analysis);
    this.#scrubber.showFindings(graph.findings);
    this.#findings.show(graph);
    if (!part("jobs")) return;
    this.#jobs ??= new JobsForm(part("jobs"), part("job-list"), this.#source, {
      onchange: () => this.analyse(),
      onshow: ({ key }) => {
        this.#graph.choose(key);
        this.#below.showGraph();
      },
    });
    this.#jobs.offer(analysis);
  }

  #explain(analysis, method) {
    this.#why.use(analysis, method);
    showScores(part("scores"), analysis, method, this.#cursor);
    const graphml = document.querySelector('[data-format="graphml"]');
    if (!graphml) return;
    const asks = method && {
      method: method.method,
      judge: method.judge,
      guideline: method.guideline,
    };
    const given = Object.entries({ format: "graphml", ...asks }).filter(([, value]) => value);
    graphml.search = new URLSearchParams(given);
    graphml.parentElement.hidden = !method;
  }
}

/** `onopen(cursor, events)` adds what only a served page has. */
export async function openReplay(source, onopen) {
  let loaded;
  try {
    loaded = await Promise.all([source.info(), source.events(null)]);
    if (loaded[1][0].lead) loaded.push((await loadWorkflow()).ReplayWorkflow);
  } catch (error) {
    return sayFailure(part("stage"), error, () => openReplay(source, onopen));
  }
  const replay = new Replay(source, ...loaded);
  onopen?.(replay.cursor, loaded[1]);
  if (part("cause")) replay.explainLoss();
  const analyse = () =>
    replay.analyse().catch((error) => sayFailure(part("graph"), error, analyse));
  // The map is drawn in the second frame, once it has a size. The graph's work would hold that up.
  const afterMap = () => requestAnimationFrame(() => setTimeout(analyse));
  if ("finished" in part("replay").dataset) requestAnimationFrame(afterMap);
}
