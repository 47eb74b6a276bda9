import io
import sys

from tests.cli.command import in_process, json_in_process
from tests.serving import serving
from tests.store.episodes import run, spec_of
from tests.studies.studying import create
from tests.sweeps.sweeping import sweep, task


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_commands_name_tag_archive_and_list(lite, capfd, tmp_path):
    id_ = run(lite, spec_of("idle", rounds=1)).id
    sweep(lite, [task(tmp_path)], ["scripted"], name="main", seeds=[0, 1])
    create(lite, size=2)
    for own, listing in ((id_, ["episodes"]), ("main", ["sweeps"]), ("pilot", ["study", "list"])):
        in_process(capfd, "name", own, "[red]My run")
        in_process(capfd, "tag", own, "--add", "Paper,old", "--add", "b")
        in_process(capfd, "tag", own, "--remove", "old")
        assert "[red]My run  b, paper" in in_process(capfd, *listing, "--tag", "paper")[0]
        assert json_in_process(capfd, "archive", own)[0]["archived"]
        out, err = in_process(capfd, *listing, "--name", "my r", "--json")
        assert (out.strip(), err.split(".")[0]) == ("[]", "1 more archived")
        assert own in in_process(capfd, *listing, "--archived")[0]
        in_process(capfd, "archive", own, "--undo")
        assert own in in_process(capfd, *listing)[0]


def test_delete_asks_first_and_a_script_needs_a_flag(lite, capfd, monkeypatch):
    one, other = (run(lite, spec_of("idle", rounds=1)).id for _ in "ab")
    assert "add --yes" in in_process(capfd, "delete", one, status=2)[1]
    assert "give all of it" in in_process(capfd, "delete", one[:8], "--yes", status=2)[1]
    assert json_in_process(capfd, "delete", one, "--dry-run", "--yes")["episodes"] == [one]
    for reply, status, left in (("\n", 1, 2), ("y\n", 0, 1)):
        monkeypatch.setattr(sys, "stdin", Terminal(reply))
        assert f"- Episode {one}, with" in in_process(capfd, "delete", one[:8], status=status)[1]
        assert lite.count_episodes() == left
    assert json_in_process(capfd, "delete", other, "--yes")["episodes"] == [other]
    assert "There is no episode" in in_process(capfd, "delete", other, "--yes", status=2)[1]


def test_routes_change_list_and_delete(lite, tmp_path):
    counted = sweep(lite, [task(tmp_path)], ["scripted"], name="main", seeds=[0, 1]).episodes[0].id
    create(lite, size=2)
    with serving(lite.database.secret_url) as server:
        http, both = server.http, {"ids": ["main", "pilot"]}

        def post(path, status=200, **body):
            response = http.post(f"/api/items/{path}", json=both | body)
            assert response.status_code == status, response.text
            return response.json()

        post("change", 422, archive=True)
        post("change", 400, name="x" * 101)
        assert post("change", archived=True, add_tags=["a"]) == (
            http.get("/api/items?id=main&id=pilot").json()
        )
        assert http.get("/api/episodes").json() == {"total": 0, "archived": 2, "episodes": []}
        for path in ("sweeps", "studies"):
            queries = ("", "archived=only", "archived=include&tag=a", "archived=only&tag=b")
            assert [len(http.get(f"/api/{path}?{q}").json()) for q in queries] == [0, 1, 1, 0]

        plan = post("delete/preview", ids=[counted])
        assert (
            plan["refusals"][0]
            in post("delete", 409, ids=[counted], confirm=plan["confirm"])["detail"]
        )
        post("delete", 422)
        post("delete", 409, confirm=plan["confirm"])
        plan = post("delete/preview")
        assert post("delete", confirm=plan["confirm"]) == plan
        post("delete", 404, confirm=plan["confirm"])
