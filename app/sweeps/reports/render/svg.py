"""Draws SVG. Colours are plain attributes, which any editor reads, and pages restyle them."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any
from xml.etree import ElementTree as xml

from app.sweeps.reports.render.table import escape_invisible

_TEAMS = ("#0072b2", "#d55e00", "#009e73", "#b0508a", "#b57d00", "#6d3fc0", "#3a9bd0", "#5f6470")
# By class: the colours on white.
COLOURS = {
    "ink": "#1f242e",
    "soft": "#5f6470",
    "rule": "#e2ded3",
    "paper": "#ffffff",
    "heat": "#3f9d73",
    **{f"team{number}": colour for number, colour in enumerate(_TEAMS)},
}
TEAM_COLOURS = len(_TEAMS)
FONT_SIZE = 12

# Returns the address of the list of episodes that match some filters.
Linker = Callable[[dict[str, str]], str]


def team_colour(team: str, teams: Sequence[str]) -> str:
    """Choose by the order of joining, so that neither the ranking nor a new team changes it."""
    return f"team{teams.index(team) % TEAM_COLOURS}"


def width_of(text: str) -> float:
    """Estimate a text's width in pixels, generously, since the reader's font is not known."""
    cells = sum(
        2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in escape_invisible(text)
    )
    return cells * FONT_SIZE * 0.58


def shortened(text: str, most: int = 44) -> str:
    """Shorten a text by cutting its middle, since names tend to differ at their ends."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"


def ticks_up_to(most: float) -> list[float]:
    """Return round numbers from 0, the last of which is at or past `most`."""
    most = most or 1.0
    unit = 10.0 ** math.floor(math.log10(most / 5))
    step = next(unit * times for times in (1, 2, 5, 10) if most / (unit * times) <= 5 + 1e-9)
    return [step * at for at in range(math.ceil(most / step - 1e-9) + 1)]


class SvgCanvas:
    """An SVG image under construction. A colour is given by its name in `COLOURS`."""

    def __init__(self, title: str, width: float, height: float, link: Linker | None) -> None:
        self._link = link
        size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
        self._root = self._into = xml.Element(
            "svg",
            {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width:.0f} {height:.0f}"}
            | {"font-family": "Inter, Helvetica, Arial, sans-serif", "font-size": str(FONT_SIZE)}
            | {"class": "chart", "role": "group", "aria-label": title, **size},
        )
        self.add("rect", fill="paper", **size)

    def group(self, tip: str | None = None, episodes: dict[str, str] | None = None) -> None:
        """Start a group: what is drawn next has this tooltip, and links to these episodes."""
        if self._link and episodes:
            self._into = xml.SubElement(self._root, "a", href=self._link(episodes))
        else:
            self._into = xml.SubElement(self._root, "g")
        if tip:
            xml.SubElement(self._into, "title").text = escape_invisible(tip)

    def add(
        self, tag: str, fill: str | None = None, stroke: str | None = None, **attributes: Any
    ) -> xml.Element:
        colours = {name: colour for name, colour in (("fill", fill), ("stroke", stroke)) if colour}
        plain = {
            name.replace("_", "-"): f"{value:.5g}" if isinstance(value, float) else str(value)
            for name, value in attributes.items()
        }
        plain |= {"fill": "none"} | {name: COLOURS[colour] for name, colour in colours.items()}
        plain["class"] = " ".join(f"{name}-{colour}" for name, colour in colours.items())
        return xml.SubElement(self._into, tag, plain)

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: str, **more: Any) -> None:
        self.add("line", stroke=colour, x1=x1, y1=y1, x2=x2, y2=y2, **more)

    def text(
        self, x: float, y: float, text: str, anchor: str = "start", colour: str = "ink", **more: Any
    ) -> None:
        """Draw text, with `y` at the middle of its line."""
        element = self.add("text", colour, x=x, y=y + 4.0, text_anchor=anchor, **more)
        element.text = escape_invisible(text)

    def dot(self, x: float, y: float, colour: str, *, hollow: bool = False) -> None:
        self.add("circle", "paper" if hollow else colour, colour, cx=x, cy=y, r=4.5, stroke_width=2)

    def diamond(self, x: float, y: float) -> None:
        self.add("path", stroke="ink", d=f"M{x:.1f} {y - 7:.1f}l6 7l-6 7l-6 -7z")

    def svg(self) -> str:
        return xml.tostring(self._root, encoding="unicode")
