import re

from app.web.security import Access
from tests.seats.players import Player, link_to
from tests.serving import serving

OWNER = "the-owners-token-for-this-test"


def test_a_seats_token_neither_reads_another_seat_nor_acts_for_it():
    with serving(access=Access(OWNER, "https://sandbox.example")) as served:
        http = served.http
        http.headers["Authorization"] = f"Bearer {OWNER}"
        episode = served.start(team="remote", turns="simultaneous", deadline=0)
        links = [link_to(served, episode, seat) for seat in ("lumberjack", "carpenter", "mage")]
        assert links[0].startswith("https://sandbox.example/seats/")
        del http.headers["Authorization"]
        own, carpenter, mage = (Player(http, link) for link in links)
        token = links[0].rpartition("/")[2]

        assert (own.turn()["seat"], mage.turn()["seat"]) == ("lumberjack", "mage")
        carpenter.turn()
        forged = http.post(
            f"{own.path}/turn", json={"round": 1, "tool": "complete", "seat": "mage"}
        )
        assert forged.status_code == 422
        http.post(f"{own.path}/turn?seat=mage", json={"round": 1, "tool": "sleep"})
        assert mage.look()["state"] == "your_turn"
        whisper = {"message": "WHISPER", "to": "carpenter"}
        call = {"round": 1, "tool": "chat", "args": whisper, "reasoning": "THOUGHT"}
        http.post(f"{mage.path}/turn", json=call).raise_for_status()
        carpenter.act(1)
        assert "WHISPER" in carpenter.turn()["text"] and own.turn()["round"] == 2

        opened = set()
        for path, methods in http_routes(served):
            url = re.sub(
                r"{\w+}", "mage", path.replace("{token}", token).replace("{episode}", episode)
            )
            for method in methods:
                query = {"token": token, "view": "mage", "seat": "mage", "history": "true"}
                response = http.request(
                    method, url, params=query, headers={"Authorization": f"Bearer {token}"}
                )
                assert not re.search(
                    "WHISPER|THOUGHT|The gem in your bag|1 focus_gem\\. Eq", response.text
                )
                opened |= {path} if response.status_code != 401 else set()
        assert {path.split("/{token}")[0] for path in opened} <= {
            "/healthz",
            "/api/seats",
            "/seats",
        }
        assert http.get(f"/api/seats/{token[:-1]}/briefing").status_code == 404


def http_routes(served):
    api = [(path, list(methods)) for path, methods in served.app.openapi()["paths"].items()]
    pages = ["/", "/episodes/{episode}/live", "/episodes/{episode}/replay", "/seats/{token}"]
    return api + [(path, ["get"]) for path in pages]
