// The home page's live map of a running episode.
import { setText } from "../dom.js";
import { WorldMap } from "../map/world-map.js";
import { Stream } from "../net/stream.js";

const featured = document.getElementById("featured");

if (featured) {
  const note = document.getElementById("featured-round");
  let map;
  new Stream({
    id: featured.dataset.episode,
    history: Number(featured.dataset.lastSeq),
    onchange(episode, events) {
      map ??= new WorldMap(featured.querySelector(".map"), { label: "Live map", fixed: true });
      map.update(episode, events);
      const { end, round, start, achieved } = episode;
      const met = start.checkpoints.filter(({ required }, i) => achieved?.[i] >= required).length;
      const goal = `${met} of ${start.checkpoints.length} parts of the goal met`;
      setText(document.getElementById("featured-story"), start.scenario.task.story);
      setText(note, `· Round ${round} of ${start.rounds} · ${goal}${end ? `, ${end.status}` : ""}`);
    },
    onstate: (state) => state === "reconnecting" && setText(note, "· Reconnecting…"),
  });
}
