"""Formats money and shares, for both pages and the terminal. `format.js` follows the same rules."""


def dollars(cost: float | None) -> str:
    """Format a cost: four decimals below $1, two otherwise, and `unknown` for None."""
    if cost is None:
        return "unknown"
    return "<$0.0001" if 0 < cost < 0.0001 else f"${cost:,.{4 if 0 < cost < 1 else 2}f}"


def percent(share: float) -> str:
    """Format a share as a whole percentage. Only exactly 1 gives 100%, and only 0 gives 0%."""
    rounded = int(share * 100 + 0.5)
    return f"{min(99, max(1, rounded)) if 0 < share < 1 else rounded}%"
