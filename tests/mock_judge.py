"""A mock judge for the loopback server. It reads only its requests."""

import json
import re

from tests.loopback import says

_LINE = re.compile(r"(?m)^#(\d+) \(round \d+\) (\S+): (\w+) (.*)$")


def sections(request):
    """By the first word of each section's title (Later, Actions, Messages...): its actions."""
    found = {"Later": {}, "Actions": {}, "Other": {}, "Messages": {}, "Episode": {}, "Items": {}}
    for part in re.split(r"(?m)^## ", request.messages[-1]["content"])[1:]:
        found[part.split()[0]] |= {int(line[1]): line for line in _LINE.finditer(part)}
    return found


def looks_busy(line):
    return line[3] not in ("sleep", "complete") and "Refused." not in line[4]


def verdicts_for(request, says_yes=looks_busy):
    """A yes enables the next action shown that contributes, or else the goal."""
    shown = sections(request)
    if shown["Messages"]:
        return [{"action": number, "faults": []} for number in shown["Messages"]]
    yes = [number for number, line in shown["Actions"].items() if says_yes(line)]
    later = sorted([*shown["Later"], *yes])
    return [
        {
            "action": number,
            "reason": f"The mock judge's reason for #{number}.",
            "contributes": number in yes,
            "enables": [next((n for n in later if n > number), "goal")] if number in yes else [],
        }
        for number in shown["Actions"]
    ]


def answer(verdicts):
    return says(json.dumps({"verdicts": verdicts}))


def items_asked(request):
    """In a request about a question, by number: the first line of each item."""
    listed = request.messages[-1]["content"].partition("\n## Items to answer\n")[2]
    return {int(line[1]): line[0] for line in re.finditer(r"(?m)^(?:#|Item )(\d+).*", listed)}


def answers_for(request, choose=lambda line, offered: offered[len(line) % len(offered)]):
    """Each answer cites the first action that is shown."""
    offered = json.loads(
        "[{}]".format(re.search(r"exactly one of (.*?)\. `cites`", request.text)[1])
    )
    return [
        {
            "item" if line.startswith("Item") else "action": number,
            "reason": f"The mock judge's reason for {number}.",
            "cites": [min(sections(request)["Episode"])],
            "answer": choose(line, offered),
        }
        for number, line in items_asked(request).items()
    ]


def mock_judge(says_yes=looks_busy):
    return lambda request: answer(
        answers_for(request) if items_asked(request) else verdicts_for(request, says_yes)
    )
