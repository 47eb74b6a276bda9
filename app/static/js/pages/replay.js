// The replay page, served.
import { openReplay } from "../replay/page.js";
import { serverSource } from "../replay/server-source.js";

openReplay(serverSource(document.getElementById("replay").dataset.episode));
