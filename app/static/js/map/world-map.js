// The map of an episode. It is given an Episode and knows nothing of where events come from.
import { h, oncePerFrame, setText } from "../dom.js";
import { isStationary } from "../episode/town.js";
import { isPlaced } from "../episode/wording.js";
import { Camera } from "./camera.js";
import { ChannelLayer } from "./channel.js";
import { drawCues } from "./cues.js";
import { Details } from "./details.js";
import { FOG, Fog } from "./fog.js";
import { listenForGestures } from "./gestures.js";
import { drawGrid } from "./grid.js";
import { Key } from "./key.js";
import { drawLabels } from "./labels.js";
import { Markers } from "./markers.js";
import { Motion } from "./motion.js";
import { drawPieces } from "./pieces.js";
import { drawMirrored, drawTerrain, terrainOf } from "./terrain.js";
import { Town, frameTown } from "./town.js";
import { Twin } from "./twin.js";
import { font, placeFont } from "./type.js";

const ZOOM_STEP = 1.4;
// In pixels a tile: a team framed smaller than the first is too far off to see one seat at work.
const [FAR_SCALE, CLOSE_SCALE] = [11, 17];
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Sends a "follow" event whenever `followed` changes. */
export class WorldMap extends EventTarget {
  followed = null;
  #episode = null;
  #live = false;
  #camera = new Camera();
  #motion = new Motion();
  #markers = new Markers();
  #fog = new Fog();
  #channel = new ChannelLayer();
  #town = new Town();
  #key = new Key();
  #twin = new Twin();
  #details = new Details();
  #lifetime = new AbortController();
  #pointer = null;
  #spot = { seat: null, close: false };
  // The camera keeps to the action until the user moves it.
  #steered = false;
  #jump = true;
  #reframe = true;
  #drawnAt = null;
  #options;
  #onpick;
  #canvas;
  #note = h("p", { class: "map-note", hidden: true });
  #redraw = oncePerFrame(() => this.#draw(performance.now()));

  /**
   * `fixed`: takes no input. `small`: a thumbnail, with smaller pieces and fewer words.
   * `frameAll`: frames every thing, not only the seats. `onpick` takes over clicks: it is given the
   * `tile` and any `thing` on it, and the point of the window.
   */
  constructor(host, options = {}) {
    super();
    const { label = "Map", fixed = false, small = false, frameAll = false } = options;
    this.#onpick = options.onpick;
    this.#options = { fixed, small, frameAll };
    this.#canvas = h("canvas", { role: "img", "aria-label": label, tabindex: fixed ? null : 0 });
    host.classList.add("map");
    host.replaceChildren(this.#canvas, this.#twin.element);
    if (!fixed) host.append(this.#controls(), this.#key.element, this.#note, this.#details.element);

    const { signal } = this.#lifetime;
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      Object.assign(this.#camera, { width: contentRect.width, height: contentRect.height });
      this.#key.place(contentRect);
      // A notice that comes or goes must not undo the zoom that the user chose while following.
      this.#reframe ||= !this.followed;
      this.#jump = true;
      this.#redraw();
    });
    sizes.observe(host);
    signal.addEventListener("abort", () => sizes.disconnect());
    document.addEventListener("themechange", this.#redraw, { signal });
    Promise.allSettled([font(11), placeFont(11)].map((face) => document.fonts.load(face))).then(
      this.#redraw,
    );
  }

  /** Shows an episode as it stands, at once. It may be earlier than what was shown. */
  show(episode) {
    this.#episode = episode;
    this.#motion.settle(episode.things);
    this.#jump = true;
    this.#changed();
  }

  /** Animates `events`, which have just been applied to `episode`. With null, it is `show`. */
  update(episode, events) {
    const still = reducedMotion.matches || document.hidden;
    if (!events || still || episode !== this.#episode) return this.show(episode);
    for (const { delta } of events) {
      if (delta) this.#motion.play(delta, this.#episode.things, performance.now());
    }
    this.#changed();
  }

  /** Whether a runner is at work. Only then are seats marked as thinking. */
  set live(live) {
    if (live !== this.#live) this.#redraw();
    this.#live = live;
  }

  /** Rings the seat that acts. With `close`, the camera goes to it if the team is far apart. */
  spotlight(seat, close) {
    this.#reframe ||= close !== this.#spot.close && !this.followed;
    this.#spot = { seat, close };
    this.#redraw();
  }

  /** Keeps a seat in the middle, or with null goes back to framing the action. */
  follow(seat) {
    this.#steer(false, seat);
    this.#reframe = true;
  }

  /** Goes through the seats on the map, and after the last frames the action again. */
  followNext() {
    const seats = [...this.#episode.looks.keys()].filter((seat) => this.#episode.things.has(seat));
    this.follow(seats[seats.indexOf(this.followed) + 1] ?? null);
  }

  zoom(factor, x, y) {
    if (this.followed) this.#camera.zoom(factor);
    else this.#camera.zoom(factor, x, y);
    this.#steer(!this.followed, this.followed);
  }

  zoomIn = () => this.zoom(ZOOM_STEP);
  zoomOut = () => this.zoom(1 / ZOOM_STEP);

  close() {
    this.#lifetime.abort();
    this.#episode = null;
  }

  #changed() {
    this.#twin.update(this.#episode);
    if (!this.#options.fixed) this.#key.update(this.#episode);
    this.#redraw();
  }

  #steer(steered, followed) {
    [this.#steered, this.followed] = [steered, followed];
    this.#note.hidden = !steered && !followed;
    setText(
      this.#note,
      `${followed ? `Following ${followed}` : "Free camera"} · press 0 to frame the action`,
    );
    this.dispatchEvent(new Event("follow"));
    this.#redraw();
  }

  #controls() {
    listenForGestures(this.#canvas, {
      pan: (dx, dy) => {
        this.#camera.pan(dx, dy);
        this.#steer(true, null);
      },
      zoom: (...how) => this.zoom(...how),
      hover: (point) => {
        this.#pointer = point;
        if (this.#episode) this.#details.update(point, this.#scene());
      },
      pick: (point) => {
        const thing = this.#markers.at(...point)?.thing;
        if (this.#onpick) {
          const { left, top } = this.#canvas.getBoundingClientRect();
          const tile = this.#camera.toWorld(...point).map(Math.floor);
          this.#onpick({ thing: thing?.id, tile }, left + point[0], top + point[1]);
        } else if (thing?.kind === "seat")
          this.follow(thing.id === this.followed ? null : thing.id);
      },
    });
    const button = (name, sign, onclick) =>
      h(
        "button",
        { type: "button", "aria-label": name, title: name, onclick },
        h("span", { class: `sign sign-${sign}` }),
      );
    return h(
      "div",
      { class: "map-controls" },
      button("Zoom in", "plus", this.zoomIn),
      button("Zoom out", "minus", this.zoomOut),
      button("Frame the action", "frame", () => this.follow(null)),
    );
  }

  #scene() {
    const dark = document.documentElement.dataset.theme === "dark";
    const parts = {
      episode: this.#episode,
      camera: this.#camera,
      motion: this.#motion,
      markers: this.#markers,
    };
    return {
      ...parts,
      dark,
      ...this.#options,
      followed: this.followed,
      live: this.#live,
      actor: this.#spot.seat,
    };
  }

  #tileOf(id, now) {
    const { x, y } = this.#episode.things.get(id);
    return this.#motion.route(id, now)?.[0] ?? [x, y];
  }

  #aim(now) {
    const [camera, { things, viewer }] = [this.#camera, this.#episode];
    const subject = things.has(this.followed) ? this.followed : viewer;
    if (isStationary(this.#episode) && !this.followed) {
      frameTown(this.#scene(), this.#key.covers);
    } else if (subject && isPlaced(things.get(subject))) {
      const [x, y] = this.#tileOf(subject, now);
      const span = 2 * (things.get(subject).sight || 8) + (this.#options.small ? 3 : 10);
      camera.centre(
        x + 0.5,
        y + 0.5,
        this.#reframe ? Math.min(camera.width, camera.height) / span : undefined,
      );
    } else {
      const all = [...things.values()].filter(isPlaced);
      const seats = all.filter(({ kind }) => kind === "seat");
      const busy = seats.some(({ retired }) => !retired)
        ? seats.filter(({ retired }) => !retired)
        : seats;
      const action = [...busy, ...all.filter(({ kind }) => kind === "site")];
      const margin = this.#options.small ? 22 : Math.min(72, camera.height / 6);
      const actor = this.#spot.close && seats.find(({ id }) => id === this.#spot.seat);
      if (actor && camera.scaleToFrame([...action, actor], margin) < FAR_SCALE)
        camera.centre(actor.x + 0.5, actor.y + 0.5, CLOSE_SCALE);
      else {
        const framed = this.#options.frameAll ? all : actor ? [...action, actor] : action;
        camera.frame(framed, margin, this.#reframe);
      }
    }
    this.#reframe = false;
  }

  #draw(now) {
    const [episode, camera, canvas] = [this.#episode, this.#camera, this.#canvas];
    if (!episode || !camera.width || !camera.height) return;
    const terrain = episode.start.scenario.map && terrainOf(episode.start);
    const elapsed =
      this.#jump || reducedMotion.matches ? Infinity : now - (this.#drawnAt ?? now - 16);
    const scene = { ...this.#scene(), now, elapsed };
    const stationary = isStationary(episode);
    const fogged = episode.viewer && !stationary;
    camera.world = terrain?.land ?? null;
    camera.covered = stationary ? this.#key.covers.left : 0;
    camera.fills = this.#options.small;
    if (!this.#steered) this.#aim(now);
    const moving = [
      this.#motion.advance(now),
      camera.advance(elapsed),
      this.#markers.arrange(scene),
      this.#channel.advance(scene),
      stationary && this.#town.advance(scene),
    ];

    const ratio = devicePixelRatio;
    const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const ctx = canvas.getContext("2d");
    ctx.setTransform(ratio, 0, 0, ratio, 0, 0);
    Object.assign(ctx, {
      lineCap: "round",
      lineJoin: "round",
      textAlign: "center",
      textBaseline: "middle",
    });
    ctx.fillStyle = FOG;
    ctx[fogged ? "fillRect" : "clearRect"](0, 0, camera.width + 1, camera.height + 1);
    if (terrain && stationary) drawMirrored(ctx, terrain, camera, ratio, scene.dark);
    if (terrain) drawTerrain(ctx, terrain, camera, ratio, scene.dark);
    else drawGrid(ctx, camera, scene);
    if (terrain && fogged) this.#fog.draw(ctx, camera, episode, this.#tileOf(episode.viewer, now));
    this.#channel.drawLinks(ctx, scene);
    const drawSeats = () => {
      drawPieces(ctx, scene);
      this.#channel.drawMessages(ctx, scene);
      drawLabels(ctx, scene);
    };
    if (stationary) this.#town.draw(ctx, scene, drawSeats);
    else drawSeats();
    drawCues(ctx, this.#motion.cues(now), this.#markers);
    this.#details.update(this.#pointer, scene);

    this.#jump = false;
    this.#drawnAt = moving.includes(true) ? now : null;
    if (this.#drawnAt) this.#redraw();
  }
}
