// Where a served replay gets its data. `file-source.js` answers the same questions from a file.
import { request } from "../net/api.js";

export function serverSource(id) {
  const path = `/api/episodes/${id}`;
  return {
    info: () => request(path),
    events: (view) =>
      request(`${path}/replay/events${view ? `?${new URLSearchParams({ view })}` : ""}`),
    turn: (seq) => request(`${path}/turns/${seq}`),
    graph: (reveal) => request(`${path}/replay/graph${reveal ? "?reveal=true" : ""}`),
    explanation: () => request(`${path}/explanation`),
    judgeCalls: ({ judge, guideline }, action) =>
      request(`${path}/analysis/calls?${new URLSearchParams({ judge, guideline, action })}`),
    jobs: () => request(`${path}/analysis/jobs`),
    estimate: (judge) => request(`${path}/analysis/estimate?${new URLSearchParams({ judge })}`),
    startJob: (job) => request(`${path}/analysis`, job),
    stopJob: ({ judge }) => request(`${path}/analysis/stop`, { judge }),
  };
}
