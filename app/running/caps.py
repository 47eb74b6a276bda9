"""Holds an episode's spending, from its first call on, against its caps."""

from collections.abc import Iterator

from app.running.spec import Terms
from engine.fold import Tally


def cap_reached(terms: Terms, spent: Tally, episode: str) -> str | None:
    raise_it = f"To go on, raise it: agentworld resume {episode}"
    if terms.max_tokens is not None and spent.known_tokens >= terms.max_tokens:
        return (
            f"The token cap of {terms.max_tokens:,} is reached, with {spent.known_tokens:,} "
            f"spent. {raise_it} --max-tokens N"
        )
    # A sum of prices can fall short of an equal cap by a rounding error.
    if terms.max_cost is not None and round(spent.known_cost, 12) >= terms.max_cost:
        return (
            f"The cost cap of ${terms.max_cost:g} is reached, with ${spent.known_cost:g} "
            f"spent. {raise_it} --max-cost DOLLARS"
        )
    return None


def cap_warnings(terms: Terms, spent: Tally) -> Iterator[str]:
    if terms.max_tokens is not None and None in (spent.input_tokens, spent.output_tokens):
        yield (
            "The token cap cannot be enforced: this team's token use is unknown, at least in "
            "part. Only the tokens that are reported count towards it."
        )
    if terms.max_cost is not None and spent.cost is None:
        yield (
            "The cost cap cannot be enforced: this team's cost is unknown, at least in part. "
            "Only known costs count towards it. A team file can give a model's price."
        )
