// @ts-check
// A limited channel as an episode shows it: its links, and what became of each message.

/**
 * @typedef {{id: string, kind: string, x: number, y: number, [field: string]: any}} Thing
 * @typedef {{role: string, number: number, colour: string, ink: string}} Look
 * @typedef {{
 *   neighbours: Record<string, string[]>, allowance: number | null,
 *   fee: number, delay: number, loss: number,
 * }} Channel
 *
 * @typedef {object} Message
 * @property {number} round
 * @property {string} sender
 * @property {string | null} to
 * @property {string} text
 * @property {number} [number] The action that sent it.
 * @property {number} [heardIn] In a seat's view, the round in which the seat read it.
 * @property {number} [cost]
 * @property {string} [cut] The end of the text, which the allowance cut off.
 * @property {Record<string, number | null>} [arrivals] A seat's view has none.
 * @property {Map<string, number>} [delivered] By seat, the seq at which it arrived.
 *
 * @typedef {object} Episode
 * @property {{channel?: Channel | null, [field: string]: any}} start
 * @property {string | null} viewer
 * @property {number} seq
 * @property {number} round
 * @property {Map<string, Thing>} things
 * @property {Map<string, Look>} looks
 * @property {Message[]} messages
 * @property {Map<string, {round: number} | undefined>} lastTurns
 * @property {{status: string} | null} end
 *
 * @typedef {"arrived" | "waiting" | "lost" | "late" | "unknown"} Fate
 * @typedef {{message: Message, to: string, fate: Fate, due: number | null}} Copy
 *   A message on one link. `due` is the round in which it can first be read.
 */

/** @param {Episode} episode */
export const isDecided = ({ end }) => end?.status === "succeeded" || end?.status === "failed";

/**
 * Adds what an event says of the channel to the messages, which already hold the event's own.
 * @param {Message[]} messages
 * @param {{seq: number, number?: number, message?: Message, delta?: any}} event
 */
export function noteTransmission(messages, { seq, number, message, delta }) {
  if (message && delta?.transmission) {
    const sent = messages[messages.length - 1];
    Object.assign(sent, delta.transmission, { number, delivered: new Map() });
  }
  for (const [action, seat] of delta?.delivered ?? [])
    messages.findLast((each) => each.number === action)?.delivered?.set(seat, seq);
}

/**
 * A message's fate on each of its links. One from outside the seats took none.
 * @param {Episode} episode
 * @param {Message} message
 * @returns {Copy[]}
 */
export function copiesOf(episode, message) {
  const { viewer, start } = episode;
  const neighbours = episode.looks.has(message.sender) && start.channel?.neighbours[message.sender];
  if (!neighbours) return [];
  if (viewer && viewer !== message.sender)
    return [{ message, to: viewer, fate: "arrived", due: message.heardIn ?? null }];
  if (viewer) {
    const addressed = message.to ? [message.to] : neighbours;
    return addressed.map((to) => ({ message, to, fate: "unknown", due: null }));
  }
  return Object.entries(message.arrivals ?? {}).map(([to, due]) => {
    // A replay that has gone back keeps the deliveries of later events.
    const hasArrived = (message.delivered?.get(to) ?? Infinity) <= episode.seq;
    const pending = isDecided(episode) ? "late" : "waiting";
    return { message, to, due, fate: due == null ? "lost" : hasArrived ? "arrived" : pending };
  });
}

/**
 * The copies that belong in a picture of this round, newest first: those on their way, those that
 * are read in it, and those of each seat's latest turn.
 * @param {Episode} episode
 */
export function currentCopies(episode) {
  const { messages, round, lastTurns, start } = episode;
  const oldest = round - 1 - (start.channel?.delay ?? 0);
  const first = messages.findLastIndex((each) => (each.heardIn ?? each.round) < oldest) + 1;
  /** @param {Copy} copy */
  const isCurrent = ({ message, fate, due }) => {
    if (fate === "waiting" || (due ?? message.round) >= round) return true;
    const [seat, at] = message.heardIn ? [episode.viewer, due] : [message.sender, message.round];
    return at === round - 1 && (lastTurns.get(seat ?? "")?.round ?? 0) < round;
  };
  return messages
    .slice(first)
    .reverse()
    .flatMap((message) => copiesOf(episode, message))
    .filter(isCurrent);
}

/**
 * Each pair of seats that hear each other, once.
 * @param {Channel} channel
 */
export function linksOf({ neighbours }) {
  return Object.entries(neighbours).flatMap(([seat, others]) =>
    others.filter((other) => seat < other).map((other) => [seat, other]),
  );
}

/**
 * Whether a seat has too few bytes left to send anything.
 * @param {Channel | null | undefined} channel
 * @param {Thing | undefined} seat
 */
export const isOutOfBytes = (channel, seat) =>
  seat?.allowance != null && seat.allowance <= (channel?.fee ?? 0);

/**
 * The share of its allowance that a seat can still use, or null if it is not metered or not known.
 * @param {Channel | null | undefined} channel
 * @param {Thing} seat
 */
export function shareLeft(channel, seat) {
  if (!channel?.allowance || seat.allowance == null) return null;
  return isOutOfBytes(channel, seat) ? 0 : seat.allowance / channel.allowance;
}
