// The one line at the top of a page that says that something the user asked for failed.
import { setText } from "../dom.js";

/** An empty message clears it. */
export function showAlert(message) {
  const alert = document.getElementById("page-alert");
  alert.hidden = !message;
  setText(alert, message);
}
