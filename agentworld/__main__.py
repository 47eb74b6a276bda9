"""The `agentworld` command, and `python -m agentworld`."""

import sys
from pathlib import Path

from app.cli import main

__all__ = ["main"]

if __name__ == "__main__":
    # `-m` puts the working folder on the path. The command does not, and both must play alike.
    if not sys.flags.safe_path and Path(sys.path[0]).resolve() != Path(__file__).parents[1]:
        del sys.path[0]
    main()
