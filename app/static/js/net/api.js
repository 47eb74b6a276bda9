// Calls the JSON API. A failure is an Error whose message can be shown as it is.

export async function request(path, body) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(path, post);
  } catch {
    throw new Error("The server does not answer. Check that `agentworld serve` is still running.");
  }
  const answer = await response.json().catch(() => null);
  if (!response.ok || !answer)
    throw new Error(answer?.detail ?? `The server answered with error ${response.status}.`);
  return answer;
}
