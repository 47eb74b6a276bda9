// The replay page, served.
import { ForkForm } from "../replay/fork.js";
import { openReplay } from "../replay/page.js";
import { serverSource } from "../replay/server-source.js";

const { episode } = document.getElementById("replay").dataset;

openReplay(serverSource(episode), (cursor, events) => {
  if (document.getElementById("fork") && events[0].scenario.rules)
    new ForkForm(episode, cursor, events);
});
