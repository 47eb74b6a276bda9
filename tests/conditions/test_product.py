"""Conditions through the store, resume, fork, CCE, files, views, remote seats and PettingZoo."""

import asyncio
from datetime import datetime

import msgspec
import pytest
from typer.testing import CliRunner

from annotation.cce.counterfactual import find_necessary
from annotation.findings.true_state import find_faults
from annotation.record import Record
from app.cli import cli
from app.episodes import ForkSpec, fork_episode
from app.exchange.trajectory.reader import read_trajectory
from app.exchange.trajectory.writer import to_trajectory
from app.replay.seat_filter import SeatFilter
from engine.conditions import CONDITIONS
from engine.errors import InputError
from engine.fold import Tally
from engine.replay import verify
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task
from tests.models.playing import stored
from tests.seats.players import Player, link_to
from tests.serving import serving
from tests.worlds import ORDERS, play

STAFF = shipped_task("magic-staff").scenario
# Between them, every part but `isolated`.
MIXES = [
    "single-agent=team-turns+random-spawn+budget=0.5x",
    "free-chat+oracle+no-roles",
    "shared-plan+no-task-docs+rounds=25",
    "discussion=2+shared-memory",
]


@pytest.fixture(scope="module")
def served():
    with serving() as server:
        yield server


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("condition", MIXES)
def test_resume_from_the_stored_start_gives_the_same_log(condition, order):
    log = stored(play(STAFF, "scripted:noise=0.2", 1, order, condition))
    assert verify(log).matches and log[0].task_hash == STAFF.content_hash
    for cut in (1, 3, 4, len(log) // 2):
        setup, team = Setup.from_start(log[0]), parse_team("scripted:noise=0.2")
        assert stored(play_in_memory(setup, team, log[:cut])) == log


def test_a_turn_that_the_condition_does_not_give_fails_to_verify():
    log = play(STAFF, "idle", condition="rounds=1")
    log.insert(3, msgspec.structs.replace(log[2], extra=1, number=1))
    assert "a turn that the round does not have" in verify(log).difference


@pytest.mark.parametrize("condition", MIXES)
def test_an_episode_is_forked_judged_exported_and_imported(served, condition, tmp_path):
    episode = served.ended(served.start(condition="+".join(condition.split("+")[::-1])))
    assert (episode.status, episode.condition) == ("succeeded", condition)
    log = served.store.log(episode.id)
    assert log[0].task_hash == STAFF.content_hash
    assert Record(log).actions[-1].number in [n.action for n in find_necessary(Record(log))]
    assert "data-tools" in served.http.get(f"/episodes/{episode.id}/replay").text

    async def fork():
        return await (await fork_episode(served.store, episode.id, ForkSpec(at=4))).run()

    forked = served.store.log(asyncio.run(fork()).id)
    assert (forked[0].task_hash, forked[0].scenario) == (log[0].task_hash, log[0].scenario)
    assert [type(event) for event in forked] == [type(event) for event in log]
    assert forked[-1].state_hash == log[-1].state_hash

    def command(*words, **env):
        result = CliRunner().invoke(cli, [str(word) for word in words], env=env)
        assert result.exit_code == 0, (result.output, result.exception)

    for format_ in ("jsonl", "trajectory"):
        file = tmp_path / f"{format_}.json"
        command(
            "export", episode.id, "--format", format_, "-o", file, AGENTWORLD_DB=served.database
        )
        command("import", file)
    command("verify", episode.id)


def test_notes_on_the_board_stay_chats_through_a_trajectory():
    log = play_in_memory(Setup(STAFF, condition="no-chat+shared-memory"), parse_team("random"))
    tally = Tally()
    for event in log:
        tally.add(event)
    file = to_trajectory("0123456789ab", datetime(2030, 1, 1), log, {})
    assert read_trajectory(file, None).rows.columns["chats"] == tally.chats > 0


def test_silence_in_a_discussion_is_not_idling():
    def found(condition):
        return {
            finding.kind
            for finding in find_faults(Record(play(STAFF, "idle", 0, "sequential", condition)))
        }

    assert (found("rounds=8"), found("discussion=6+rounds=8")) == ({"long_idling"}, set())


def test_an_isolated_seats_view_holds_no_teammate():
    def seen(condition):
        log = play(shipped_task("long-night").scenario, condition=f"{condition}+rounds=8")
        view = SeatFilter(log[0], "cook")
        shown = [view.show(event.seq, event) for event in log]
        return msgspec.json.encode([shown[0]["state"], shown[0]["sight"], shown[1:]]).decode()

    assert "fisher" in seen("no-chat") and "fisher" not in seen("isolated")


def test_a_remote_seat_is_named_as_written_and_plays_as_renamed(served):
    condition = "discussion=1+oracle+shared-memory+no-roles+rounds=3"
    episode = served.start(team="idle", condition=condition, remote=["mage"])
    player = Player(served.http, link_to(served, episode, "agent-3"))
    assert player.turn()["tools"] == ["chat", "sleep"]
    player.act(1)
    assert [other["id"] for other in player.turn()["teammates"]] == ["agent-1", "agent-2"]
    player.act(2, "post_note", title="Gem", text="I have it.")
    assert player.turn()["board"]["Gem"]["text"] == "I have it."
    served.control(episode, "stop")
    served.ended(episode)
    served.http.post(f"/api/episodes/{episode}/resume").raise_for_status()
    player.act(3)
    assert served.ended(episode).status == "failed"

    async def fork():
        spec = ForkSpec(at=0, remote=["agent-1"], deadline=0.001)
        return await (await fork_episode(served.store, episode, spec)).run()

    seats = served.store.log(asyncio.run(fork()).id)[0].seats
    assert [seat.agent for seat in seats.values()] == ["remote", "idle", "remote"]


def test_the_start_form_takes_several(served):
    def post(**typed):
        return served.http.post("/episodes", data={"condition": "", "pace": "0", **typed})

    refused = post(terms="oracle+isolated")
    assert refused.status_code == 422 and "cannot be joined" in refused.text
    assert 'value="oracle+isolated"' in refused.text
    started = post(terms="rounds=2 + single-agent", seat="mage")
    assert started.headers["location"].startswith("/seats/")
    assert served.store.episodes()[0].condition == "single-agent+rounds=2"


def test_help_lists_them():
    text = CliRunner().invoke(cli, ["run", "--help"]).output
    assert [
        form for form, summary in CONDITIONS.items() if f"{form:<24} {summary}" not in text
    ] == []


def test_pettingzoo():
    from app.pettingzoo import parallel_env

    env = parallel_env("magic-staff", "no-roles+random-spawn+oracle")
    first, second = (env.reset(seed)[0] for seed in (0, 1))
    assert env.agents == ["agent-1", "agent-2", "agent-3"] and first != second
    assert "* agent-2 is at" in first["agent-1"]
    for condition in ("free-chat", "single-agent=team-turns", "shared-plan"):
        with pytest.raises(InputError, match=condition):
            parallel_env("magic-staff", condition)
