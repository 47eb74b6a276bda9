// Rebuilds a model's exact request from the packed form that engine/requests.py describes.

/** `calls` are one seat's, from its first. Gives the request of the last. */
export function unpackRequest(calls, blocks) {
  const pieces = calls.reduce(
    (before, { request }) =>
      request.pieces.flatMap((piece) => (Array.isArray(piece) ? before.slice(...piece) : [piece])),
    [],
  );
  const parts = [];
  for (const piece of pieces) {
    if (piece.startsWith("@")) parts.push([JSON.parse(blocks[piece.slice(1)]), []]);
    else parts.at(-1)[1].push(blocks[piece]);
  }
  const messages = parts.map(([head, paragraphs]) =>
    paragraphs.length ? { ...head, content: paragraphs.join("\n\n") } : head,
  );
  const { settings, tools } = calls.at(-1).request;
  return { ...settings, messages, ...(tools && { tools: JSON.parse(blocks[tools]) }) };
}
