"""Shows a page in a notebook."""

from html import escape


def framed(page: str, title: str) -> str:
    """Put a whole page in a frame, which keeps its styles and scripts apart from the notebook's."""
    return (
        f'<iframe title="{escape(title)}" sandbox="allow-scripts allow-downloads" '
        f'style="width: 100%; height: 720px; border: 0" srcdoc="{escape(page)}"></iframe>'
    )
