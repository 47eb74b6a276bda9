"""Measures speed and size, each beside its peer or baseline. No real model is called."""

import argparse
import os
import platform
import sys
import time
import traceback

from app.cli.console.terminal import show, tell
from benchmarks.figure import NotMeasured
from benchmarks.running import line_names, measure_apart


def main() -> int:
    known = line_names()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("lines", nargs="*", metavar="LINE", help=f"any of {', '.join(known)}")
    parser.add_argument("--quick", action="store_true", help="use small samples")
    given = parser.parse_args()
    if unknown := [name for name in given.lines if name not in known]:
        parser.error(f"There is no line `{unknown[0]}`. Choose from {', '.join(known)}.")

    sample = ", small samples" if given.quick else ""
    show(f"Python {platform.python_version()}, {os.cpu_count()} cores{sample}")
    failed = [name for name in given.lines or known if not _report(name, given.quick)]
    show(f"\nMissed or not measured: {', '.join(failed)}" if failed else "\nNo target is missed.")
    return 1 if failed else 0


def _report(name: str, quick: bool) -> bool:
    show(f"\n{name}")
    began = time.monotonic()
    try:
        figures = measure_apart(name, quick)
    except ModuleNotFoundError as error:
        tell(f'Not measured: it needs `{error.name}`. Install the peers: pip install -e ".[bench]"')
        return False
    except NotMeasured as error:
        tell(f"Not measured: {error}")
        return False
    except Exception:
        tell(f"Not measured:\n{traceback.format_exc()}")
        return False
    show("\n".join([*map(str, figures), f"{'':<8}({time.monotonic() - began:.0f} s)"]))
    return not any(figure.is_missed for figure in figures)


if __name__ == "__main__":
    sys.exit(main())
