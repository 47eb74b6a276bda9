"""A mock model that leads and works on `magic-staff`, from the text of its requests alone.

    with Loopback(staff_team) as server:
        team = parse_team("dynamic:openai/mock", server.url)

As a worker it knows nothing of the task: it does what its instruction says.
"""

import json
import re

from tests.loopback import calls, says


def is_leads(request):
    return request.messages[0]["content"].startswith("You lead a team")


def answer(*steps):
    return says(f"My plan, as the lead.\n```json\n{json.dumps({'steps': steps}, indent=1)}\n```")


def step(id_, seat, instruction="Rest.", turns=1, *results):
    named = {"results": results} if results else {}
    return {"id": id_, "seat": seat, "instruction": instruction, "turns": turns, **named}


def staff_team(request):
    return staff_lead(request) if is_leads(request) else staff_worker(request)


def staff_lead(request):
    """A dynamic lead writes each stage only once it has read that the last one worked."""
    logs = re.search(r"1 stick from (\d+) log", request.messages[0]["content"])[1]
    cut = step("cut", "lumberjack", f"Cut {logs} log; walk to Old Mill.", 12)
    wood = [{"parallel": [cut, step("go", "carpenter", "walk to Old Mill.", 5)]}]
    stick = [
        step("hand", "lumberjack", f"Hand {logs} log to carpenter.", 2),
        step("turn", "carpenter", "Make stick; walk to Mage Tower.", 10, "cut"),
    ]
    staff = [
        step("bring", "carpenter", "Hand 1 stick to mage.", 2),
        step("join", "mage", "Make magic_staff.", 3),
    ]
    if "You write one workflow" in request.text:
        return answer(
            *wood, *stick, {"if": {"report": "turn", "contains": "1 STICK"}, "then": staff}
        )
    latest = request.messages[-1]["content"]
    return answer(*(staff if "1 stick" in latest else stick if f"{logs} log" in latest else wood))


def staff_worker(request):
    system, scene = request.messages[0]["content"], request.messages[-1]["content"]
    instruction = system.partition("with your report.\n\n")[2].split("\n")[0]
    bag = re.search(r"Bag: (.*?)\.", scene)[1]
    tool, args = _next_call(instruction, bag, scene, request.text)
    if "tools" in request.body:
        return calls(tool, args, content=f"Private thought on: {instruction}")
    return says(json.dumps({"tool": tool, "args": args}))


def _next_call(instruction, bag, scene, everything):
    if (cut := re.search(r"Cut (\d+ log)", instruction)) and cut[1] not in bag:
        if "axe" in bag:
            return "equip_item", {"item": "axe"}
        return "harvest_resource", {"target": "oak"}
    if (hand := re.search(r"Hand (\d+) (\w+) to (\w+)", instruction)) and hand[2] in bag:
        return "transfer_items", {"count": int(hand[1]), "item": hand[2], "to": hand[3]}
    if (make := re.search(r"Make (\w+)", instruction)) and make[1] not in bag:
        return "craft_item", {"item": make[1]}
    walk = re.search(r"walk to (.*)\.", instruction)
    if walk and not re.search(f"You (arrived|are already) at {walk[1]}", everything):
        return "move_character", {"target": walk[1]}
    return "complete", {"summary": f"My bag has {bag}.", "success": True}
