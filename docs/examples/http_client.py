"""Plays one seat over HTTP. Put your agent in `choose`, then: python http_client.py LINK"""

import json
import sys
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def choose(briefing, observation):
    return {"tool": "sleep", "args": {}}


def play(link, choose):
    def ask(path, body=None):
        url, data = (
            link.replace("/seats/", "/api/seats/") + path,
            body and json.dumps(body).encode(),
        )
        for _ in range(120):
            try:
                return json.load(urlopen(Request(url, data, {"Content-Type": "application/json"})))
            except OSError as error:
                if isinstance(error, HTTPError) and error.code < 500:
                    # 409: the deadline has passed. The next look says so.
                    return None if error.code == 409 else sys.exit(error.read().decode())
                time.sleep(1)  # The server is away. Every request is safe to repeat.
        sys.exit("The server did not come back.")

    briefing = ask("/briefing")
    while (view := ask("/turn?wait=25"))["state"] not in ("over", "retired"):
        if observation := view["observation"]:
            ask("/turn", {"round": observation["round"], **choose(briefing, observation)})
    return view["outcome"]


if __name__ == "__main__":
    print(play(sys.argv[1], choose))
