"""The long versions of tests/faults. benchmarks/README.md says what each part does."""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

# `limits` goes first. On Linux a child's peak memory starts at its parent's size, and the other
# parts make this process large.
PARTS = ("limits", "long", "kills", "outages", "api", "fuzz", "proxy", "monkey", "browsers")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Of {', '.join(PARTS)}.")
    parser.add_argument("--only", default="", help="A regular expression for the lines' names.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kills", type=int, default=500, help="Shared among the lines.")
    parser.add_argument("--seconds", type=float, default=15, help="CPU time for each parser.")
    parser.add_argument("--examples", type=int, default=50, help="For each route.")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"There is no part {unknown.pop()}. Choose from {', '.join(PARTS)}.")
    found = 0
    for part in sorted(given.parts or PARTS, key=PARTS.index):
        with tempfile.TemporaryDirectory() as folder:
            for result, faults in import_module(f"tests.stress.{part}").run(Path(folder), given):
                print(f"{part:8} {result}", *(f"  FAULT {f}" for f in faults), sep="\n", flush=True)
                found += len(faults)
    sys.exit(f"{found} faults." if found else 0)


if __name__ == "__main__":
    main()
