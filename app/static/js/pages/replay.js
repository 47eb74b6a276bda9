// The replay page, served.
import { part, setText } from "../dom.js";
import { ForkForm } from "../replay/fork.js";
import { openReplay } from "../replay/page.js";
import { serverSource } from "../replay/server-source.js";

const { episode } = document.getElementById("replay").dataset;

part("copy-link").addEventListener("click", async (event) => {
  event.preventDefault();
  const status = event.target.nextElementSibling;
  try {
    await navigator.clipboard.writeText(location.href);
    setText(status, "Copied. It opens this moment, view and graph");
  } catch {
    // Browsers keep the clipboard from a page that is served over plain HTTP.
    setText(status, "Copy it from the address bar: the browser keeps its clipboard shut");
  }
});

openReplay(serverSource(episode), (cursor, events) => {
  if (document.getElementById("fork") && events[0].scenario.rules)
    new ForkForm(episode, cursor, events);
});
