"""A mock model that can win `magic-staff` from the text of its requests alone.

    with Loopback(staff_policy) as server: ...

It has no state and no access to the engine. It answers with a native call when the request offers
tools, and in text otherwise. Its reasoning names its seat, so that a leak can be traced.
"""

import json
import re

from tests.loopback import calls, says


def staff_policy(request):
    system, latest = request.messages[0]["content"], request.messages[-1]["content"]
    scene = latest[latest.rindex("\n\nRound ") :]
    seat = re.search(r"You are (\w+), at", scene)[1]
    tool, args = _choose(seat, system, scene, request.text)
    thought = f"Private thought of the {seat}."
    if "tools" in request.body:
        return calls(tool, args, content=thought)
    return says(f"{thought}\n```json\n{json.dumps({'tool': tool, 'args': args})}\n```")


def _choose(seat, system, scene, everything):
    bag = {
        item: int(count)
        for count, item in re.findall(r"(\d+) (\w+)", re.search(r"Bag: (.*?)\.", scene)[1])
    }
    logs = int(re.search(r"1 stick from (\d+) log", system)[1])

    def deliver(item, count, to, station):
        if f"\n- {to} (" in scene:
            return "transfer_items", {"to": to, "item": item, "count": count}
        return go(station)

    def go(station):
        place = re.search(rf"- {station}, at (.*?):", system)[1]
        return ("sleep", {}) if f" in {place}." in scene else ("move_character", {"target": place})

    if seat == "lumberjack":
        if "axe" in bag:
            return "equip_item", {"item": "axe"}
        if bag.get("log", 0) >= logs:
            return deliver("log", logs, "carpenter", "workbench")
        if "Sent to " in everything:
            return "sleep", {}
        if " in Old Mill." in scene or "\n- carpenter (" in scene:
            return "chat", {"message": "The logs are with the carpenter."}
        return "harvest_resource", {"target": "oak"}
    if seat == "carpenter":
        if "stick" in bag:
            return deliver("stick", 1, "mage", "altar")
        if bag.get("log", 0) >= logs:
            return "craft_item", {"item": "stick"}
        return go("workbench")
    return ("craft_item", {"item": "magic_staff"}) if "stick" in bag else ("sleep", {})
