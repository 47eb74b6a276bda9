// The dialog in which the owner makes and copies the links of remote seats.
import { setText } from "../dom.js";
import { addShortcut } from "../keys.js";
import { makeSeatLink } from "../net/seat-link.js";

export function addSeatLinks(dialog, opener, episode) {
  const say = (text) => setText(dialog.querySelector('[role="status"]'), text);
  for (const row of dialog.querySelectorAll("[data-seat]")) {
    const [, field, make, copy, play] = row.children;
    const { seat } = row.dataset;
    make.addEventListener("click", async () => {
      try {
        const link = await makeSeatLink(
          episode,
          seat,
          dialog.querySelector("[name=revoke]").checked,
        );
        field.value = link;
        play.href = new URL(link).pathname;
        copy.hidden = play.hidden = false;
        setText(make, "New");
        say(`Made a link for ${seat}.`);
      } catch (error) {
        say(error.message);
      }
    });
    copy.addEventListener("click", async () => {
      field.select();
      try {
        await navigator.clipboard.writeText(field.value);
        say(`Copied the link of ${seat}.`);
      } catch {
        // Browsers keep the clipboard from a page that is served over plain HTTP.
        say("The link is selected. Copy it with the keyboard.");
      }
    });
  }
  opener.addEventListener("click", () => dialog.showModal());
  addShortcut(["l"], "Links of the remote seats", () => dialog.showModal());
}
