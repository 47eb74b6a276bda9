"""An episode's log, prepared for a viewer. It is used by the server and by exports.

- `seat_filter`: the log as one seat saw it
- `turn_detail`: one turn, with its model's requests and replies
- `page_data`: the events and the graph layout that the replay page loads
- `comparison`: how two episodes of a task differ
- `lineage`: where a fork came from, and what it changed
- `offline`: the replay page as one HTML file
- `assets`: the static files, and their inline forms for that file
"""

__all__ = ["assets", "comparison", "lineage", "offline", "page_data", "seat_filter", "turn_detail"]
