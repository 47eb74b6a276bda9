"""The page on which a person plays a remote seat. Its scripts use that seat's own routes."""

import json
from typing import Any

from fastapi import APIRouter, Request, Response

from app.replay.seat_filter import is_stationary, seats_shown
from app.seats.session import SeatSession
from app.store import NotFound, StoreError
from app.web.dependencies import StoreDep
from app.web.rendering import render
from engine.events import Start
from engine.world.rules import MAX_MESSAGE, SIGHT

router = APIRouter()


# Any path at all, so that a mangled link never gets the owner's error page.
@router.get("/seats/{token:path}")
def show_seat(request: Request, store: StoreDep, token: str) -> Response:
    try:
        session = SeatSession(store, token)
        briefing, start = session.briefing(), store.log(session.episode, 1)[0]
    except NotFound:
        return render("play/closed.html", 404, is_temporary=False)
    except StoreError:
        return render("play/closed.html", 503, is_temporary=True)
    assert isinstance(start, Start)
    land = _map_data(start, briefing["seat"])
    episode = session.episode if request.state.is_owner else None
    setting = {"api": f"/api/seats/{token}", "briefing": briefing, "land": land, "episode": episode}
    return render(
        "play/seat.html",
        title=start.scenario["task"]["title"],
        briefing=briefing,
        is_owner=request.state.is_owner,
        # Jinja's `tojson` would sort the keys, and seats are coloured by their order.
        setting=json.dumps(setting),
        channel=start.channel,
        is_stationary=land["stationary"],
        longest_message=MAX_MESSAGE,
    )


def _map_data(start: Start, seat: str) -> dict[str, Any]:
    """Return the map, which a person gets and a model does not. It holds no thing."""
    map_ = start.scenario["map"]
    places = {
        name: {key: place[key] for key in ("x", "y", "radius")}
        for name, place in map_["places"].items()
    }
    return {
        "rows": map_["rows"],
        "places": places,
        "terrain": start.terrain,
        "sight": 0 if is_stationary(start) else SIGHT,
        "stationary": is_stationary(start),
        "team": seats_shown(start, seat),
    }
