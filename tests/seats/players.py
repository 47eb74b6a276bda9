"""A mock player for the mage of `magic-staff`, and ways to open a seat."""

import json
import re
from urllib.parse import urlsplit

from tasks.loading import load_task
from tests.serving import wait_until
from tests.worlds import task_data


def mage(text):
    """Reads only the text that it is sent."""
    has_stick = "stick" in re.findall(r"Bag: (.*?)\.", text)[-1]
    return ("craft_item", {"item": "magic_staff"}) if has_stick else ("sleep", {})


def rescue_task(folder, *, by_event):
    """`hurt` is knocked out at the start, or after round 1, and `medic` can revive it."""
    medic = {"bag": {"smelling_salts": 1}, "skills": {"healing": 10}}
    seats = {"hurt": {"knocked_out": not by_event}, "medic": medic}
    events = [{"after_round": 1, "knocks_out": ["hurt"]}] * by_event
    (folder / "rescue.yaml").write_text(json.dumps(task_data(seats, events=events)))
    return load_task(folder / "rescue.yaml")


def link_to(served, episode, seat, **params):
    response = served.http.post(f"/api/episodes/{episode}/seats/{seat}/link", params=params)
    return response.raise_for_status().json()["link"]


class Player:
    def __init__(self, http, link):
        self.http, self.link, self.path = http, link, f"/api{urlsplit(link).path}"

    def look(self, **params):
        return self.http.get(f"{self.path}/turn", params=params).raise_for_status().json()

    def turn(self):
        return wait_until(lambda: self.look(wait=5)["observation"])

    def act(self, round_, tool="sleep", **args):
        return self.http.post(
            f"{self.path}/turn", json={"round": round_, "tool": tool, "args": args}
        )
