"""Records what agents are sent and how the built-in teams play, with the declared versions.

    python -m tests.versions.record

It refuses what differs from released.json under the same versions.
"""

import hashlib
import json
import os
import sys
from pathlib import Path

from app.sweeps.plan.identity import declared_versions
from tests.versions.phrases import MODULES, phrases_in, refusals
from tests.versions.samples import samples

CURRENT = Path(__file__).with_name("current.json")
RELEASED = Path(__file__).with_name("released.json")
MOCK_KEYS = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), "mock-key-for-tests")


def read(path):
    return json.loads(path.read_bytes())


def observed():
    """By name: a sample's digest, or the phrases that no sample meets, with their versions."""
    declared = declared_versions()
    found, texts = {}, []
    for name, used, task_hash, text in samples():
        versions = {one: declared.get(one, 1) for one in used} | {"task": task_hash}
        found[name] = {"versions": versions, "digest": _digest(text)}
        texts += [text] if "wording" in used else []
    met = "\n".join(texts)
    for name, patterns in MODULES.items():
        phrases = phrases_in(*patterns) | (refusals() if name == "wording" else set())
        unmet = (text for text in phrases - refusals() if json.dumps(text)[1:-1] not in met)
        listed = sorted({*unmet, *(phrases & refusals())})
        found[f"phrases of {name}"] = {"versions": {name: declared[name]}, "phrases": listed}
    found["refusals of the ladder"] = {
        "versions": {"wording": declared["wording"]},
        "digest": _digest("\n".join(sorted(refusals(of_ladder=True)))),
    }
    return found


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def undeclared(recorded, now):
    """A line for each thing that has changed while its versions have not."""
    for name, old in recorded.items():
        if (new := now.get(name)) is None or old["versions"] != new["versions"]:
            continue
        versions = " or ".join(
            f"`{one}`" for one in old["versions"] if one not in ("task", "rules")
        )
        if "digest" in old:
            changes = ["it differs"] if old["digest"] != new["digest"] else []
        else:
            phrases = set(old["phrases"])
            changes = [f"{text!r} is gone" for text in sorted(phrases - phrases_in("**/*.py"))]
            added = refusals().intersection(new["phrases"]) - phrases
            changes += [f"{text!r} is new" for text in sorted(added)]
        yield from (f"{name}: {change}, with no new version of {versions}." for change in changes)


def record(now, path=CURRENT):
    if faults := list(undeclared(read(RELEASED), now)):
        sys.exit("\n".join([*faults, "Undo that, or raise the version in engine/versions.py."]))
    path.write_text(json.dumps(now, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    os.environ.update(MOCK_KEYS)
    record(observed())
