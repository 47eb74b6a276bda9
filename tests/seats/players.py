"""A mock player for the mage of `magic-staff`, and ways to open a seat."""

import re
from urllib.parse import urlsplit

from tests.serving import wait_until


def mage(text):
    """Reads only the text that it is sent."""
    has_stick = "stick" in re.findall(r"Bag: (.*?)\.", text)[-1]
    return ("craft_item", {"item": "magic_staff"}) if has_stick else ("sleep", {})


def link_to(served, episode, seat, **params):
    response = served.http.post(f"/api/episodes/{episode}/seats/{seat}/link", params=params)
    return response.raise_for_status().json()["link"]


class Player:
    def __init__(self, http, link):
        self.http, self.path = http, f"/api{urlsplit(link).path}"

    def look(self, **params):
        return self.http.get(f"{self.path}/turn", params=params).raise_for_status().json()

    def turn(self):
        return wait_until(lambda: self.look(wait=5)["observation"])

    def act(self, round_, tool="sleep", **args):
        return self.http.post(
            f"{self.path}/turn", json={"round": round_, "tool": tool, "args": args}
        )
