// Calls the routes under the page's own address, which are all that a rater's link opens.

const PATIENCE_MS = 20_000;

/** The server understood, and asking again will not help. `code` says why. */
export class Refusal extends Error {
  constructor({ code, detail }) {
    super(detail);
    this.code = code;
  }
}

/** Any failure but a Refusal may pass: a tunnel that is down answers with errors of its own. */
export async function ask(path, body, patience = PATIENCE_MS) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const base = location.pathname.replace(/\/$/, "");
  const response = await fetch(`${base}/${path}${location.search}`, {
    ...post,
    // Under the page's `no-referrer`, some browsers would send `Origin: null`.
    referrerPolicy: "strict-origin",
    signal: AbortSignal.timeout(patience),
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw answer?.code && response.status < 500 ? new Refusal(answer) : new Error(answer?.detail);
}
