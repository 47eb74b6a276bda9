"""What `--dry-run` prints for work that has one estimate."""

from dataclasses import asdict

from app.cli.console.terminal import Output, wrapped
from app.spending import ESTIMATE_BASIS, HOW_TO_PRICE, CostEstimate


def show_estimate(found: CostEstimate, output: Output, basis: str = "") -> None:
    """Print an estimate. `basis` states what it assumes about this kind of work."""
    parts = [found.text]
    if found.cost:
        parts.append(f"{basis} {ESTIMATE_BASIS}".strip())
    elif found.calls and found.cost is None:
        parts.append(f"A cost cap needs the model's price. {HOW_TO_PRICE}")
    output.show(asdict(found), "\n\n".join(map(wrapped, parts)))
