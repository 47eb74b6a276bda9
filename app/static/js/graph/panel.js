// The graph's panel: which method is on show, the lanes, the legend and the tools.
import { fill, h } from "../dom.js";
import { addShortcut } from "../keys.js";
import { showAlert } from "../pages/alert.js";
import { asked, remember } from "../url.js";
import { Drawing } from "./drawing.js";
import { figureOf } from "./figure.js";
import { Lanes } from "./lanes.js";
import { pagePalette } from "./style.js";
import { legendShapes, s } from "./svg-marks.js";

const ZOOM_STEP = 1.5;
const NO_LEDGER =
  "This episode was imported from another engine and has no ledger. Only a judge can trace it.";

const isWholeCce = ({ judge, figures, traced }) =>
  judge && !figures.question && !traced.unjudged.length;

function download(name, type, content) {
  const url = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export class GraphPanel {
  method = null;
  versus = null;
  #cursor;
  #info;
  #onchoose;
  #analysis = null;
  #drawing = null;
  #lanes;
  #methods = h("div", { class: "methods", role: "group", "aria-label": "Method" });
  #compare = h("select", {
    "aria-label": "Show only the differences from another method",
    onchange: () => this.choose(this.method.key, this.#compare.value),
  });
  #legend = h("ul", { class: "legend", "aria-label": "Legend" });

  /** `onchoose(analysis, method)` is called whenever either changes. */
  constructor(host, cursor, info, onchoose) {
    [this.#cursor, this.#info, this.#onchoose] = [cursor, info, onchoose];
    const body = h("div", { class: "graph-body" });
    this.#lanes = new Lanes(body, cursor.goToAction);
    fill(
      host,
      h("header", {}, this.#methods, this.#compare, this.#tools(host)),
      body,
      this.#legend,
    );
    for (const kind of ["move", "pace"]) cursor.addEventListener(kind, () => this.#point());
    document.addEventListener("themechange", () => this.#drawLegend());
    addEventListener("popstate", () => this.#use(asked("method"), asked("versus")));
    addShortcut(["ArrowUp", "ArrowDown"], "Another seat's action, while the graph has the focus");
    addShortcut(["m"], "Next method", () => {
      const { methods } = this.#analysis;
      if (methods.length)
        this.choose(methods[(methods.indexOf(this.method) + 1) % methods.length].key);
    });
  }

  /** `analysis` has all that a Drawing needs, and the `methods`. */
  show(analysis) {
    this.#analysis = analysis;
    const keys = this.method
      ? [this.method.key, this.versus?.key]
      : ["method", "versus"].map(asked);
    this.#use(...keys);
  }

  choose(
    key,
    versusKey = this.versus && (key === this.versus.key ? this.method : this.versus).key,
  ) {
    this.#use(key, versusKey);
    remember({ method: this.method?.key, versus: this.versus?.key });
  }

  #use(key, versusKey) {
    const { methods } = this.#analysis;
    const find = (wanted) => methods.find((method) => method.key === wanted);
    this.method = find(key) ?? methods.find(isWholeCce) ?? methods[0] ?? null;
    const unknown = [key, versusKey].find((wanted) => wanted && !find(wanted));
    if (unknown) {
      const instead = this.method ? ` The graph shows: ${this.method.name}.` : "";
      showAlert(`This episode has no graph by the method "${unknown.slice(0, 80)}".${instead}`);
    }
    this.versus = (versusKey !== this.method?.key && find(versusKey)) || null;
    this.#drawing = new Drawing(this.#analysis, this.method, this.versus);
    this.#drawMethods();
    this.#drawLegend();
    this.#lanes.show(this.#drawing);
    this.#point();
    this.#onchoose(this.#analysis, this.method);
  }

  #point() {
    const { moment, action, playing } = this.#cursor;
    const lit = action !== null && !playing && !this.versus;
    const ancestry = lit ? this.method?.ancestry(action) : null;
    this.#lanes.point({ round: moment.round, action, ancestry });
  }

  #drawMethods() {
    const { methods, has_ledger: hasLedger } = this.#analysis;
    const focused = this.#methods.contains(document.activeElement);
    const button = (method) =>
      h(
        "button",
        {
          type: "button",
          title: method.judge && `${method.judge}, guideline ${method.guideline}`,
          "data-method": method.key,
          "aria-pressed": String(method === this.method),
          onclick: () => this.choose(method.key),
        },
        h(
          "span",
          { class: "method-name" },
          h("bdi", { dir: "ltr" }, method.measure, method.judge && ` · ${method.by}`),
        ),
        h(
          "span",
          {},
          h("strong", {}, method.cce),
          method.progressShare && h("small", {}, ` progress share ${method.progressShare}`),
          method.beside.length > 0 && h("small", {}, ` ${method.beside.join(", ")}`),
        ),
      );
    fill(this.#methods, methods.map(button), !hasLedger && h("p", { class: "hint" }, NO_LEDGER));
    const others = methods.filter((method) => method !== this.method);
    fill(
      this.#compare,
      h("option", { value: "" }, "All actions"),
      others.map(({ key, name }) => h("option", { value: key }, `Differs from ${name}`)),
    );
    Object.assign(this.#compare, { value: this.versus?.key ?? "", hidden: !others.length });
    // Only now, since that menu takes room from the tabs.
    const chosen = this.#methods.querySelector('[aria-pressed="true"]');
    const rightOf = (element) => element.getBoundingClientRect().right;
    if (chosen) this.#methods.scrollLeft += Math.max(0, rightOf(chosen) - rightOf(this.#methods));
    if (focused) chosen.focus();
  }

  #drawLegend() {
    const picture = (shapes) =>
      s("svg", { viewBox: "-10 -10 20 20", "aria-hidden": "true" }, shapes);
    const palette = pagePalette();
    const lit = picture(s("circle", { r: 7, fill: palette.glow }));
    fill(
      this.#legend,
      this.#drawing?.legend.map((entry) =>
        h("li", {}, picture(legendShapes(entry, palette)), entry.text),
      ),
      this.method && !this.versus && h("li", {}, lit, "Ancestor"),
    );
  }

  #tools(host) {
    const tool = (name, onclick, content) =>
      h("button", { type: "button", "aria-label": name, title: name, onclick }, content);
    const sign = (name) => h("span", { class: `sign sign-${name}` });
    const enlarge = () => enlarger.setAttribute("aria-pressed", host.toggleAttribute("data-large"));
    const enlarger = tool("Enlarge the graph", enlarge, sign("frame"));
    enlarger.setAttribute("aria-pressed", false);
    addShortcut(["g"], "Enlarge the graph, or bring the map back", enlarge);
    const save = () => {
      const name = `${this.#info.id}-${this.versus ? "difference" : (this.method?.method ?? "graph")}.svg`;
      download(name, "image/svg+xml", figureOf(this.#drawing, this.#info));
    };
    return h(
      "div",
      { class: "graph-tools" },
      document.getElementById("jobs") &&
        h("button", { type: "button", popovertarget: "jobs" }, "Judge…"),
      tool("Zoom the graph out", () => this.#lanes.zoom(1 / ZOOM_STEP), sign("minus")),
      tool("Zoom the graph in", () => this.#lanes.zoom(ZOOM_STEP), sign("plus")),
      enlarger,
      tool("Download the graph as SVG", save, "SVG"),
    );
  }
}
