// @ts-check
// The number beside "Work" in the site bar: how much is running or waiting.
import { setText } from "../dom.js";

const POLL_MS = 5000;

async function renew() {
  const badge = document.getElementById("work-count");
  if (!badge?.firstElementChild || document.hidden) return;
  // The page itself says so if the server is gone. A count that is not known is not shown.
  const answer = await fetch("/parts/work/count")
    .then((response) => response.json())
    .catch(() => null);
  badge.hidden = !answer?.running;
  setText(badge.firstElementChild, String(answer?.running ?? ""));
}

renew();
setInterval(renew, POLL_MS);
document.addEventListener("visibilitychange", renew);
document.addEventListener("workchanged", renew);
