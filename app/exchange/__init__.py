"""Import episodes and sweeps from files, and export them.

- `importing`, `exporting`: the entry points.
- `merging`: stores what was read, without duplicating what is stored already.
- `jsonl`, `bundle`, `trajectory/`, `graphml`: the formats.
- `chat`: model calls as conversations, for training.
- `validation/`: checks an imported log.
- `staging`: an episode that has been read and is not yet stored.
- `json_reader`: reads JSON, and reports an error with its line.
"""

from app.exchange.exporting import (
    ExportFormat,
    choose_format,
    export_episode,
    export_sweep,
    format_suffixes,
)

__all__ = [
    "ExportFormat",
    "chat",
    "choose_format",
    "export_episode",
    "export_sweep",
    "format_suffixes",
    "importing",
]
