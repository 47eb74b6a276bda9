"""A guideline's Markdown as HTML that runs nothing, loads nothing and leads nowhere."""

from markdown_it import MarkdownIt
from markupsafe import Markup

from annotation.guideline import Guideline

# From the preset that has no rule at all, so that markup, links and images stay text.
_markdown = MarkdownIt("zero").enable(
    [
        *("heading", "lheading", "list", "blockquote", "fence", "table", "hr"),
        *("emphasis", "backticks", "escape", "newline"),
    ]
)


def guideline_html(guideline: Guideline) -> Markup:
    """All but its first line, which is the question."""
    return Markup(_markdown.render(guideline.text.partition("\n")[2]))
