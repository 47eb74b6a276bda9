// A task's dependency graph: who does what in the scripted team's win, and what draws on it.
import { Graph, layout } from "../../vendor/dagre/dagre.esm.js";
import { fill, h } from "../dom.js";
import { plural, words } from "../format.js";
import { tokenElement } from "../looks.js";
import { arrow, placed, sheet } from "./sheet.js";

// Smaller text could not be read, so a graph that is wider still scrolls.
const LEAST_ZOOM = 0.8;
const KEY =
  "An arrow leads from work to what drew on it, and is bold between roles. A ringed box meets a " +
  "checkpoint. Point at a box for all that it drew on. Chat and most walking are left out.";

function jobBox(job, jobs, looks) {
  const causes = job.draws_on.map((i) => `${jobs[i].role}: ${jobs[i].text}`).join("; ");
  const about = [job.meets_goal && "Meets a checkpoint.", causes && `Draws on ${causes}.`];
  const title = about.filter(Boolean).join(" ");
  return h(
    "div",
    { class: "job", tabindex: 0, "data-goal": job.meets_goal, title },
    tokenElement({ ...looks.get(job.seat), number: 0 }),
    h("p", {}, h("span", { class: "muted" }, words(job.role)), " ", h("strong", {}, job.text)),
  );
}

function laidOut(jobs, sizes, rankdir) {
  const graph = new Graph();
  const [nodesep, ranksep] = rankdir === "LR" ? [10, 36] : [12, 32];
  graph.setGraph({ rankdir, nodesep, ranksep, edgesep: 8, marginx: 6, marginy: 6 });
  sizes.forEach((size, i) => graph.setNode(String(i), { ...size }));
  jobs.forEach((job, i) => job.draws_on.forEach((from) => graph.setEdge(`${from}`, `${i}`, {})));
  layout(graph);
  return graph;
}

function curve(points) {
  const bends = points.slice(1, -1).map(({ x, y }, i) => {
    const [next, share] = [points[i + 2], i + 3 === points.length ? 1 : 0.5];
    return `Q${x},${y} ${x + (next.x - x) * share},${y + (next.y - y) * share}`;
  });
  return `M${points[0].x},${points[0].y} ${bends.join(" ")}`;
}

function ancestors(jobs, index) {
  const found = new Set([index]);
  for (const each of found) for (const cause of jobs[each].draws_on) found.add(cause);
  return found;
}

export function showWork(host, { won, rounds, jobs }, looks) {
  if (!won) {
    const why = "There is no graph, because the scripted team does not win this task with seed 0.";
    return fill(host, h("p", { class: "empty" }, why));
  }
  const boxes = jobs.map((job) => jobBox(job, jobs, looks));
  fill(host, boxes);
  const sizes = boxes.map((box) => ({ width: box.offsetWidth + 1, height: box.offsetHeight }));
  // Left to right reads best, unless only the other way fits.
  const [across, down] = ["LR", "TB"].map((way) => laidOut(jobs, sizes, way));
  const room = host.clientWidth;
  const graph =
    across.graph().width <= Math.max(room / LEAST_ZOOM, down.graph().width) ? across : down;

  boxes.forEach((box, i) => {
    const { x, y, width, height } = graph.node(String(i));
    placed(box, { x: x - width / 2, y: y - height / 2, width, height });
  });
  const edges = graph.edges();
  const arrows = edges.map((edge) => {
    const { points } = graph.edge(edge);
    const isPassed = jobs[edge.v].role !== jobs[edge.w].role;
    return arrow(curve(points), points.at(-2), points.at(-1), isPassed ? "passed" : "");
  });
  const light = (lit) => {
    boxes.forEach((box, i) => box.classList.toggle("dim", Boolean(lit) && !lit.has(i)));
    edges.forEach(({ w }, i) => arrows[i].classList.toggle("dim", Boolean(lit) && !lit.has(+w)));
  };
  boxes.forEach((box, i) => {
    box.onpointerenter = box.onfocus = () => light(ancestors(jobs, i));
    box.onpointerleave = box.onblur = () => light(null);
  });
  const { width, height } = graph.graph();
  const drawn = sheet(width, height, arrows, boxes);
  drawn.style.zoom = Math.max(LEAST_ZOOM, Math.min(1, room / width));
  const key = `It wins in ${plural(rounds, "round")}. ${KEY}`;
  fill(host, h("div", { class: "work-sheet" }, drawn), h("p", { class: "hint" }, key));
}
