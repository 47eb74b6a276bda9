"""The last release's source, from git's history, for lines that measure beside it."""

import subprocess
import tarfile
import tempfile
from pathlib import Path

from benchmarks.figure import NotMeasured

RELEASE = "18b404f"
ROOT = Path(__file__).parent.parent


def release_source() -> Path:
    """A new folder with the release's files. Raises NotMeasured without git or its history."""
    folder = Path(tempfile.mkdtemp())
    archive = folder / "release.tar"
    try:
        command = ["git", "archive", "--output", str(archive), RELEASE]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        raise NotMeasured(
            f"it needs git, and a clone whose history has release {RELEASE}."
        ) from None
    with tarfile.open(archive) as files:
        files.extractall(folder)
    return folder
