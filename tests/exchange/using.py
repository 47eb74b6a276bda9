"""Does with an imported episode all that the product can."""

import json
from contextlib import suppress

from app.analysis import overview, run_counterfactuals
from app.episodes import verify_episode
from app.replay.seat_filter import SeatFilter
from app.replay.turn_detail import read_turn
from engine import events as ev
from engine.errors import InputError, RunError
from tests.exchange.files import bring, exported


def use_in_every_way(store, folder, info):
    log = store.log(info.id)
    for seat in log[0].seats:
        view = SeatFilter(log[0], seat)
        ev.encode([view.show(event.seq, event) for event in log])
    for turn in [event for event in log if isinstance(event, ev.TurnEvent)][:4]:
        read_turn(store, info.id, turn.seq).model_dump_json()
    for use in (
        lambda: verify_episode(store, info),
        lambda: run_counterfactuals(store, info.id),
        lambda: json.dumps(overview(store, info.id), allow_nan=False),
        lambda: exported(store, info.id, "graphml"),
    ):
        with suppress(InputError, RunError):
            use()
    for format_ in ("jsonl", "trajectory"):
        assert bring(store, folder, exported(store, info.id, format_)).change == "present"
