// The timeline's columns. A round is a wide one. What takes no turn, as when the lead thinks or a
// worker only reports, gets a narrow one, so that no span is hidden or covers another.

const [LEAD, BEFORE, TURN, AFTER] = [0, 1, 2, 3];

const compare = (a, b) => a.map((part, i) => part - b[i]).find(Boolean) ?? 0;

/** A place sorts by the lead's item that it follows, its round, its slot, and its turn in that. */
function placesOf(story) {
  const places = new Map();
  const lastTurns = new Map();
  const taken = new Map();
  for (const item of story.items) {
    const { call, seat, turns, start } = item;
    if (!seat) places.set(item, [[item.id, -1, LEAD, 0]]);
    else if (turns.length) {
      places.set(
        item,
        turns.map(({ round, extra }) => [call.id, round, TURN, extra ?? 0]),
      );
      lastTurns.set(seat, [call, turns.at(-1).round]);
    } else {
      const [lastCall, lastRound] = lastTurns.get(seat) ?? [];
      const slot = lastCall === call && lastRound === start.round ? AFTER : BEFORE;
      const key = `${seat} ${call.id} ${start.round} ${slot}`;
      taken.set(key, (taken.get(key) ?? 0) + 1);
      places.set(item, [[call.id, start.round, slot, taken.get(key)]]);
    }
  }
  return places;
}

/** Gives `columns`, each with its `round` if turns were taken in it, and each item's columns. */
export function columnsOf(story) {
  const places = placesOf(story);
  const unique = new Map([...places.values()].flat().map((place) => [String(place), place]));
  const sorted = [...unique.values()].sort(compare);
  const indexes = new Map(sorted.map((place, index) => [String(place), index]));
  const covered = new Map(
    [...places].map(([item, own]) => [item, own.map((place) => indexes.get(String(place)))]),
  );
  for (const call of story.calls)
    covered.get(call).push(sorted.findLastIndex(([lead]) => lead === call.id));
  const columns = sorted.map(([, round, slot]) => ({ round: slot === TURN ? round : null }));
  return { columns, covered };
}
