"""Money and shares as text, the same on pages and in the terminal. `format.js` does likewise."""


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return "<$0.0001" if 0 < cost < 0.0001 else f"${cost:,.{4 if 0 < cost < 1 else 2}f}"


def percent(share: float) -> str:
    """Only the whole reads as 100%, and only nothing as 0%."""
    rounded = int(share * 100 + 0.5)
    return f"{min(99, max(1, rounded)) if 0 < share < 1 else rounded}%"
