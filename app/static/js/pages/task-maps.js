// Draws where each task begins, once its map is scrolled into view.
import { fill, h } from "../dom.js";
import { Episode } from "../episode/fold.js";
import { WorldMap } from "../map/world-map.js";
import { request } from "../net/api.js";
import { addMapKeys } from "./map-keys.js";

async function draw(host) {
  const { start, label } = host.dataset;
  const small = "small" in host.dataset;
  try {
    const episode = new Episode(await request(start));
    const map = new WorldMap(host, { label, small, fixed: small, frameAll: true });
    map.show(episode);
    if (!small) addMapKeys(() => map);
  } catch (error) {
    fill(host, h("p", { class: "empty" }, `No map. ${error.message} Reload to try again.`));
  }
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      draw(target);
    }
  },
  { rootMargin: "600px" },
);
for (const host of document.querySelectorAll("[data-start]")) watcher.observe(host);
