// Makes the link that opens a remote seat. Only the owner can.
import { request } from "./api.js";

export async function makeSeatLink(episode, seat, revoke = false) {
  const path = `/api/episodes/${episode}/seats/${encodeURIComponent(seat)}/link`;
  return (await request(`${path}?revoke=${revoke}`, {})).link;
}
