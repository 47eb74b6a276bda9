// Calls the JSON API. A failure is an Error whose message can be shown as it is.
// If the server answered, the Error has that answer's `status` and `code`.

/** With a key, a request counts once however often it is sent. Plain HTTP has no `randomUUID`. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export async function request(path, body, patience) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    // Under a guest page's `no-referrer`, some browsers would send `Origin: null`.
    referrerPolicy: "strict-origin",
  };
  let response;
  try {
    response = await fetch(path, { ...post, signal: patience && AbortSignal.timeout(patience) });
  } catch {
    throw new Error("The server does not answer. Check that `agentworld serve` is still running.");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const error = new Error(answer?.detail ?? `The server answered with error ${response.status}.`);
  throw Object.assign(error, { status: response.status, code: answer?.code });
}
