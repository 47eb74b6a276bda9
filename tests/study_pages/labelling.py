"""Made-up labels, and a way to read pages without a browser."""

import random
from html.parser import HTMLParser

from app import studies

JUDGE = "openai/mock"
TEAMS = ("scripted", "scripted:noise=0.1")
MARKUP = "<plan>x</plan></script><b>href</b> 木材🪵"


def label_all(store, token, seed):
    """Gives seeded answers, and returns them by episode and action."""
    rater = studies.finish_practice(store, studies.rater_by_token(store, token))
    chance, given = random.Random(seed), {}
    while item := studies.next_item(store, rater):
        [answer] = chance.choices(["yes", "no", "unsure"], [6, 3, 1])
        studies.save_label(store, rater, item.position, answer)
        given[item.episode, item.action] = answer
    return given


class Page(HTMLParser):
    """Its text, and its elements as dicts of attributes, with `tag` and `text`."""

    def __init__(self, response, status=200):
        super().__init__()
        assert response.status_code == status, response.text
        self.elements, self._open = [{"tag": "", "text": ""}], []
        self.feed(response.text)
        self.text = " ".join(self.elements[0]["text"].split())

    def handle_starttag(self, tag, attrs):
        self.elements.append(element := dict(attrs) | {"tag": tag, "text": ""})
        if tag not in ("meta", "link", "input", "img", "br"):
            self._open.append(element)

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, data):
        for element in (self.elements[0], *self._open):
            element["text"] += data

    def all(self, tag):
        return [element for element in self.elements if element["tag"] == tag]

    def __getitem__(self, id_):
        [element] = [element for element in self.elements if element.get("id") == id_]
        return element
