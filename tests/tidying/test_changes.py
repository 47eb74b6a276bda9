import json

import pytest

from app import tidying
from app.exchange import export_sweep
from app.exchange.importing import import_files
from app.store import Conflict, NotFound
from app.tidying import ItemFilter
from engine.errors import InputError
from tests.store.episodes import run, spec_of
from tests.sweeps.sweeping import ids, sweep, task
from tests.tidying.tidying import change, rows


def shown(store, **wanted):
    return {info.id for info in store.episodes(among=ItemFilter(**wanted))}


def test_lists_filter_by_tag_name_and_archive(store):
    one, other = (run(store, spec_of("idle", rounds=1)).id for _ in "ab")
    change(store, one, name="  STRASSE\n 100%_e\u0301 ", add_tags=["Paper, Größe", "paper"])
    [info] = tidying.read_items(store, [one[:8].upper()])
    assert (info.name, info.tags) == ("STRASSE 100%_é", ["größe", "paper"])
    for wanted in ({"tag": "PAPER"}, {"name": "straße"}, {"name": "%_É"}, {"name": one}):
        assert shown(store, **wanted) == {one}
    assert shown(store, name="1_0") == shown(store, tag="pap") == set()

    before = rows(store)
    for _ in "ab":
        change(store, one, archived=True)
        assert (shown(store), shown(store, archived="only")) == ({other}, {one})
    change(store, one, archived=False)
    assert rows(store) == before


def test_a_sweep_takes_its_episodes_out_of_the_lists_and_undoing_is_exact(store, tmp_path):
    first, *rest = played = ids(sweep(store, [task(tmp_path)], ["idle"], seeds=[0, 1]))
    change(store, first, archived=True)
    change(store, "sweep:s", archived=True)
    assert shown(store, archived="only") == played
    assert tidying.details_of(store, "episode", rest[0]).archived_with == "s"
    change(store, "sweep:s", archived=False)
    assert shown(store) == set(rest)


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        ({"name": "x" * 101}, "at most 100 characters, not 101"),
        ({"name": "a\x00"}, "control character"),
        ({"name": "\ud800"}, "control character"),
        ({"add_tags": ["a\x1b[2J"]}, "control character"),
        ({"add_tags": ["x" * 41]}, "at most 40 characters"),
        ({"add_tags": list("abcdefghijklmnopqrst")}, "at most 20 tags"),
    ],
)
def test_a_change_is_made_to_all_or_to_none(lite, wanted, words):
    one, other = (run(lite, spec_of("idle", rounds=1)).id for _ in "ab")
    change(lite, other, add_tags=["z"])
    before = rows(lite)
    with pytest.raises(InputError, match=words):
        change(lite, one, other, archived=True, **wanted)
    with pytest.raises(NotFound, match="no episode, sweep or study `nothing`"):
        change(lite, one, "nothing", archived=True)
    assert rows(lite) == before


def test_a_stale_tab_overwrites_no_name(lite):
    id_ = run(lite, spec_of("idle", rounds=1)).id
    for _ in "ab":
        change(lite, id_, name="First", seen_name="")
    with pytest.raises(Conflict, match="was named `First` meanwhile"):
        change(lite, id_, name="Second", seen_name="")


def test_names_and_tags_travel_and_overwrite_nothing(lite, released, tmp_path):
    played = sweep(lite, [task(tmp_path)], ["idle"], name="sent")
    both = ["sent", played.episodes[0].id]
    change(lite, *both, name='=1+1 "é"', add_tags=["a"], archived=True)
    (file := tmp_path / "b.jsonl").write_bytes(good := b"".join(export_sweep(lite, played)))

    file.write_bytes(good.replace(b'["a"]', json.dumps(["x" * 41]).encode()))
    with pytest.raises(InputError, match=r"line 2: its `details` cannot be used.*at most 40"):
        import_files(released, [file])
    file.write_bytes(good)
    import_files(released, [file])
    found = [(one.name, one.tags, one.archived) for one in tidying.read_items(released, both)]
    assert found == [('=1+1 "é"', ["a"], False)] * 2

    mine = change(released, *both, name="Mine", remove_tags=["a"])
    import_files(released, [file])
    assert tidying.read_items(released, both) == mine
