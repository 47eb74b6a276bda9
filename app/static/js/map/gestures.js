// Turns pointer, wheel and keys on a canvas into pans, zooms, hovers and picks.

const KEY_PANS = {
  ArrowLeft: [80, 0],
  ArrowRight: [-80, 0],
  ArrowUp: [0, 80],
  ArrowDown: [0, -80],
};
// A press that wanders no further than this many pixels is a click.
const CLICK_SLACK = 5;

export function listenForGestures(canvas, { pan, zoom, hover, pick }) {
  const pressed = new Map();
  let travelled = 0;
  const pointOf = (event) => [event.offsetX, event.offsetY];

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    travelled = 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
    if (!from) return hover(to);
    pressed.set(event.pointerId, to);
    travelled += Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (travelled <= CLICK_SLACK) return;
    hover(null);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return pan(to[0] - from[0], to[1] - from[1]);
    const apart = ([x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
    zoom(apart(to) / apart(from), ...other);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travelled <= CLICK_SLACK) pick(pointOf(event));
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), ...pointOf(event));
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    if (!KEY_PANS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    pan(...KEY_PANS[event.key]);
  });
}
