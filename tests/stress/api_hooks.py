"""Hooks for schemathesis. Made-up ids would end at a 404, so most give way to real ones."""

import json
import os
import random

import requests
import schemathesis

REAL = json.loads(os.environ["STRESS_REAL"])
_chance = random.Random(0)


@schemathesis.hook
def before_call(context, case, kwargs):
    names = REAL | {
        "name": ["frozen"],
        "token": REAL["seat_token" if "seats" in case.path else "token"],
    }
    if "/work/" in case.path:
        names |= dict.fromkeys(["id", "id_"], REAL["work"])
    elif case.path.endswith("/state"):
        names["name"] = ["frozen", "served"]
    elif case.path.endswith(("/sweeps", "/sweeps/estimate", "/new-sweep")):
        names["name"] = [f"new-{_chance.randrange(50)}"]
    for values, share in ((case.path_parameters, 0.85), (case.query, 0.5), (case.body, 0.7)):
        for name in values if isinstance(values, dict) else ():
            if name in names and _chance.random() < share:
                values[name] = _chance.choice(names[name])


@schemathesis.hook
def after_call(context, case, response):
    """Stops what was started, or the server would soon be at its limits, and refuse every start."""
    if case.method.upper() == "GET" or response.status_code >= 400:
        return
    if case.path.endswith(("/episodes", "/fork", "/resume", "/sweeps", "/state")):
        for work in requests.get(f"{REAL['url']}/api/work", timeout=90).json()["running"]:
            if work["id"] not in REAL["episode"]:
                requests.post(f"{REAL['url']}/api/work/{work['id']}/stop", timeout=90)
