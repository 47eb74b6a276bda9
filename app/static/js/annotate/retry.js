// Tries again until the server answers: soon at first, and at once when there is reason to hope.
import { Refusal } from "./desk.js";

const WAITS_MS = [500, 1000, 2000, 4000, 8000];
const hopes = new EventTarget();

export const retryNow = () => hopes.dispatchEvent(new Event("hope"));
addEventListener("online", retryNow);
document.addEventListener("visibilitychange", retryNow);

function pause(ms) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      hopes.removeEventListener("hope", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    hopes.addEventListener("hope", wake);
  });
}

export async function persist(attempt, onfailure) {
  for (let tries = 0; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      onfailure();
      await pause(WAITS_MS[tries] ?? WAITS_MS.at(-1));
    }
  }
}
