// Where an exported replay gets its data: gzipped JSON in the page, opened when first needed.
import { unpackRequest } from "./requests.js";

const parts = new Map();

async function inflate(name) {
  const element = document.getElementById(`part-${name}`);
  const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function part(name) {
  if (!parts.has(name)) parts.set(name, inflate(name));
  return parts.get(name);
}

async function events(view) {
  if (!view) return part("world");
  const index = (await part("seats")).indexOf(view);
  if (index < 0) throw new Error(`There is no seat \`${view}\`.`);
  return part(`view-${index}`);
}

async function turn(seq) {
  const { texts, calls, blocks } = await part("turns");
  const { seat, own, observation, reasoning } = texts[seq];
  const before = calls.filter((call) => call.seat === seat && call.seq < seq);
  const exact = (call) => unpackRequest(before.slice(0, before.indexOf(call) + 1), blocks);
  const made = before.filter((call) => own.includes(call.seq));
  return { observation, reasoning, calls: made.map((call) => ({ ...call, request: exact(call) })) };
}

async function judgeCalls({ key }, action) {
  const { lines, calls } = await part("judges");
  const spelt = (message) => ({
    ...message,
    content: message.content?.lines?.map((n) => lines[n]).join("\n") ?? message.content,
  });
  return calls[key]
    .filter(({ asked }) => asked.includes(action))
    .map((call) => ({
      ...call,
      request: { ...call.request, messages: call.request.messages?.map(spelt) },
    }));
}

export const fileSource = {
  info: () => part("info"),
  graph: () => part("graph"),
  explanation: () => part("explanation"),
  events,
  turn,
  judgeCalls,
};
