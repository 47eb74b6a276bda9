import json
import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("app", "annotation", "engine", "tasks")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    files = [path for package in ("agentworld", *PACKAGES) for path in (ROOT / package).rglob("*")]
    wanted = {p.relative_to(ROOT).as_posix() for p in files if p.is_file() and p.suffix != ".pyc"}
    assert wanted <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.usefixtures("no_database_yet")
def test_the_installed_wheel_runs_and_serves_beside_a_users_own_modules(wheel, tmp_path):
    """Only the dependencies are borrowed from this environment, to spare their download."""
    home, work = tmp_path / "env", tmp_path / "work"
    venv.create(home)
    install = ["-m", "pip", "--python", home / "bin/python", "install", "--no-deps", "--no-index"]
    subprocess.run(
        [sys.executable, *install, "--no-compile", wheel], check=True, capture_output=True
    )
    site = next(home.glob("lib/python*/site-packages"))
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    work.mkdir()
    for package in PACKAGES:
        (work / f"{package}.py").write_text("raise SystemExit('imported the wrong module')")

    def agentworld(*args):
        command = [home / "bin/agentworld", *args]
        return subprocess.Popen(command, cwd=work, stdout=subprocess.PIPE, text=True)

    assert Path(json.load(agentworld("tasks", "list", "--json").stdout)[0]["path"]).is_relative_to(
        site
    )
    result = json.load(agentworld("run", "magic-staff", "--json").stdout)
    assert result["status"] == "succeeded"
    script = f"import agentworld as a; print(a.episode({result['episode']!r}).success, a.__file__)"
    (work / "script.py").write_text(script)
    said = subprocess.check_output([home / "bin/python", "script.py"], cwd=work, text=True)
    assert said.split() == ["True", str(site / "agentworld/__init__.py")]
    with agentworld("serve", "--port", "0", "--no-browser") as server:
        try:
            url = next(m[0] for line in server.stdout if (m := re.search(r"http://[\d.:]+", line)))
            for page in ("/", "/tasks/magic-staff", f"/episodes/{result['episode']}/live"):
                html = httpx.get(url + page, timeout=60).raise_for_status().text
                for asset in re.findall(r'"(/static/[^"]+)"', html):
                    httpx.get(url + asset, timeout=60).raise_for_status()
        finally:
            server.terminate()
