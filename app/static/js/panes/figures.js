// Tokens, cost and time, from an episode's figures as the API gives them.
import { fill, h } from "../dom.js";
import { count, duration, money, plural } from "../format.js";

export function showFigures(host, info) {
  const until = info.status === "running" ? Date.now() : Date.parse(info.updated_at);
  const figures = {
    "Tokens in": count(info.input_tokens),
    "Tokens out": count(info.output_tokens),
    Cost: money(info.cost),
    Refused: count(info.refused),
    "Lost turns": count(info.lost_turns),
    ...((info.forgotten_turns || info.forgotten_messages) && {
      Forgotten: `${plural(info.forgotten_turns, "turn")}, ${plural(info.forgotten_messages, "message")}`,
    }),
    ...(info.unsent_settings.length && { "Played without": info.unsent_settings.join(", ") }),
    // An import's times are those of its file and of its arrival here.
    Elapsed:
      info.origin === "import" ? "unknown" : duration((until - Date.parse(info.created_at)) / 1000),
  };
  fill(
    host,
    Object.entries(figures).map(([name, value]) =>
      h("div", { "data-figure": name }, h("dt", {}, name), h("dd", {}, value)),
    ),
  );
}
