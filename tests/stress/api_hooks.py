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
    for values, share in ((case.path_parameters, 0.85), (case.query, 0.5), (case.body, 0.7)):
        for name in values if isinstance(values, dict) else ():
            if name in names and _chance.random() < share:
                values[name] = _chance.choice(names[name])


@schemathesis.hook
def after_call(context, case, response):
    """Or the server would soon be at its limit of running episodes, and refuse every start."""
    if response.status_code in (200, 201) and case.path.endswith(("/episodes", "/fork", "/resume")):
        started = response.json().get("id") if case.method.upper() == "POST" else None
        if started:
            url = f"{REAL['url']}/api/episodes/{started}/control"
            requests.post(url, json={"command": "stop"}, timeout=60)
