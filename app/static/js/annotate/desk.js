// Calls the routes under the page's own address, which are all that a rater's link opens.
import { request } from "../net/api.js";

const PATIENCE_MS = 20_000;

/** The server understood, and asking again will not help. `code` says why. */
export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }

  /** The link or the owner's token was refused, and the request itself may be good. */
  get isOfAccess() {
    return ["link", "token"].includes(this.code);
  }
}

/** Any failure but a Refusal may pass: a tunnel that is down answers with errors of its own. */
export async function ask(path, body, patience = PATIENCE_MS) {
  const base = location.pathname.replace(/\/$/, "");
  try {
    return await request(`${base}/${path}${location.search}`, body, patience);
  } catch (error) {
    if (error.status === 401) throw new Refusal({ code: "token", message: error.message });
    throw error.code && error.status < 500 ? new Refusal(error) : error;
  }
}
