// A task's page: the map where it begins, and the graph of the scripted team's work.
import { showWork } from "../diagram/work.js";
import { fill, h } from "../dom.js";
import { Episode } from "../episode/fold.js";
import { WorldMap } from "../map/world-map.js";
import { request } from "../net/api.js";
import { addMapKeys } from "./map-keys.js";

const [mapHost, workHost] = ["task-map", "task-work"].map((id) => document.getElementById(id));
const opening = request(mapHost.dataset.from).then((start) => new Episode(start));

const sayFailure = (host, what) => (error) =>
  fill(host, h("p", { class: "empty" }, `No ${what}. ${error.message} Reload to try again.`));

opening
  .then((episode) => {
    const map = new WorldMap(mapHost, { label: mapHost.dataset.label, frameAll: true });
    map.show(episode);
    addMapKeys(() => map);
  })
  .catch(sayFailure(mapHost, "map"));

if (workHost)
  Promise.all([request(workHost.dataset.from), opening, document.fonts.ready])
    .then(([way, { looks }]) => showWork(workHost, way, looks))
    .catch(sayFailure(workHost, "graph"));
