import runpy
from pathlib import Path

import pytest

from app.cli.seat import look_at_seat
from engine import events as ev
from engine.replay import verify
from engine.teams.parsing import parse_team
from tests.seats.players import Player, link_to, mage, rescue_task
from tests.serving import serving, wait_until

EXAMPLE = Path(__file__).parents[2] / "docs/examples/http_client.py"


@pytest.fixture(scope="module")
def served():
    with serving() as served:
        yield served


def seated(served, *seats, **request):
    episode = served.start(remote=seats, **{"deadline": 0, **request})
    return episode, *(Player(served.http, link_to(served, episode, seat)) for seat in seats)


def turns_of(served, episode, seat):
    return [e for e in served.store.log(episode) if isinstance(e, ev.TurnEvent) and e.seat == seat]


@pytest.mark.parametrize("turns", ["sequential", "simultaneous"])
def test_the_example_client_plays_a_seat_to_a_win_beside_scripted_members(served, turns):
    episode, told = served.start(remote=["mage"], turns=turns), []

    def choose(briefing, observation):
        told.append((briefing["text"], observation["text"]))
        return dict(zip(("tool", "args"), mage(observation["text"]), strict=True))

    play = runpy.run_path(str(EXAMPLE))["play"]
    assert play(link_to(served, episode, "mage"), choose) == "succeeded"
    info, log = served.ended(episode), served.store.log(episode)
    assert (info.team, info.cost, info.input_tokens) == ("scripted + remote mage", None, None)
    assert [text for _, text in told] == [
        turn.observation for turn in turns_of(served, episode, "mage")
    ]
    assert told[0][0] == f"{log[0].briefing}\n\n{log[0].seats['mage'].brief}"
    assert verify(log).matches


def test_a_repeated_submission_is_applied_once_and_a_changed_one_is_refused(served):
    episode, player = seated(served, "mage", max_rounds=2)
    assert player.turn()["round"] == 1
    assert "no turn in round 2" in player.act(2).json()["detail"]
    for _ in range(3):
        assert player.act(1, "chat", message="once").status_code == 202
    assert player.turn()["round"] == 2
    assert player.act(1, "chat", message="once").status_code == 202
    changed = player.act(1, "chat", message="twice")
    assert (changed.status_code, changed.json()["detail"]) == (
        409,
        "You have already called chat in round 1.",
    )
    assert player.act(2, "dance").status_code == 202
    served.ended(episode)
    assert player.act(2, "dance").status_code == 202
    assert [type(turn) for turn in turns_of(served, episode, "mage")] == [ev.Action, ev.LostTurn]
    assert (player.look()["state"], player.look()["outcome"]) == ("over", "failed")


def test_silence_is_a_lost_turn_and_what_was_missed_is_told(served):
    episode, player = seated(served, "mage", deadline=0.05, max_rounds=2)
    info = served.ended(episode)
    assert (info.lost_turns, info.status) == (2, "failed")
    assert "deadline of 0.05 seconds" in turns_of(served, episode, "mage")[0].reason
    first, second = player.look()["past"]
    assert (first["call"], len(first["observation"]["chat"])) == (None, 2)
    assert second["observation"]["last_result"].startswith("Turn lost.")


def test_a_retired_seat_is_told_so(served):
    episode, first, second = seated(served, "lumberjack", "mage")
    first.act(first.turn()["round"], "complete")
    second.turn()
    assert first.look(wait=30)["state"] == "retired"
    served.control(episode, "stop")
    assert served.ended(episode).status == "stopped"
    assert second.look()["state"] == "stopped", "a seat cannot undo the owner's stop"


def test_a_seat_is_not_told_that_it_retired_when_its_call_was_no_action(served):
    episode, first, second = seated(served, "lumberjack", "mage", condition="discussion=1")
    first.act(first.turn()["round"], "complete")
    second.turn()
    assert first.look()["state"] == "waiting"
    second.act(1)
    assert first.turn()["last_result"].startswith("Turn lost. `complete` cannot be used")
    served.control(episode, "stop")


def test_a_seat_that_retired_before_a_fork_is_told_so(served):
    parent, player = seated(served, "lumberjack", max_rounds=3)
    player.act(player.turn()["round"], "complete")
    served.ended(parent)
    request = {"at": 3, "team": "remote", "deadline": 0}
    episode = served.http.post(f"/api/episodes/{parent}/fork", json=request).json()["id"]
    assert Player(served.http, link_to(served, episode, "lumberjack")).look()["state"] == "retired"
    served.control(episode, "stop")


def test_a_waiting_seat_is_told_of_a_pause(served):
    episode, first, second = seated(served, "lumberjack", "carpenter")
    first.turn()
    assert second.look()["paused"] is False
    served.control(episode, "pause")
    first.act(1)
    wait_until(lambda: second.look()["paused"])
    assert second.look()["state"] == "waiting"
    assert "The episode is paused" in look_at_seat(second.link, 0, history=False)[1]
    served.control(episode, "play")
    second.turn()
    assert first.look()["paused"] is False
    served.control(episode, "stop")


@pytest.mark.parametrize("by_event", [False, True])
def test_a_seat_is_told_that_it_is_knocked_out_until_it_is_revived(tmp_path, monkeypatch, by_event):
    monkeypatch.setattr("app.seats.session._PAGE", 2)
    with serving(tasks=[rescue_task(tmp_path, by_event=by_event)]) as served:
        _, hurt, medic = seated(served, "hurt", "medic", task="rescue")
        if by_event:
            hurt.act(hurt.turn()["round"])
        medic.turn()
        assert hurt.look()["knocked_out"] is not by_event
        for round_ in (1, 2):
            medic.act(round_)
            medic.turn()
            assert (hurt.look()["state"], hurt.look()["knocked_out"]) == ("waiting", True)
        assert "You are knocked out" in look_at_seat(hurt.link, 0, history=False)[1]
        medic.act(3, "use_item", item="smelling_salts", target="hurt")
        assert hurt.look(wait=30)["knocked_out"] is False
        assert hurt.turn()["round"] == 4


def test_a_seat_reconnects_after_a_restart_and_an_accepted_call_is_kept(url):
    with serving(url) as served:
        episode, first, second = seated(served, "lumberjack", "mage", turns="simultaneous")
        before = second.turn()
        first.act(first.turn()["round"], "chat", message="Sent before the restart.")
    with serving(url) as served:
        first.http = second.http = served.http
        assert second.turn() == before
        second.act(1)
        assert "Sent before the restart." in second.turn()["text"]
        assert len(turns_of(served, episode, "lumberjack")) == 1


def test_a_remote_seat_of_a_fork_is_given_the_kept_turns(served):
    parent = served.ended(served.start()).id
    request = {"at": 8, "remote": ["mage"], "deadline": 0}
    episode = served.http.post(f"/api/episodes/{parent}/fork", json=request).json()["id"]
    link = link_to(served, episode, "mage")
    player = Player(served.http, link)
    assert player.turn()["round"] == 3
    assert [
        (t["observation"]["text"], t["call"]["tool"]) for t in player.look(history=True)["past"]
    ] == [(turn.observation, turn.tool) for turn in turns_of(served, parent, "mage")[:2]]
    first_look = look_at_seat(link, 0, history=False)[1]
    assert "The gem in your bag" in first_look and "I hold 1 axe" in first_look


def test_a_link_can_be_revoked_and_only_remote_seats_have_one(served):
    episode, player = seated(served, "mage")
    link_to(served, episode, "mage", revoke=True)
    assert served.http.get(f"{player.path}/briefing").status_code == 404
    refused = served.http.post(f"/api/episodes/{episode}/seats/carpenter/link")
    assert "no remote seat `carpenter`" in refused.json()["detail"]
    wrong = served.http.post("/api/episodes", json={"task": "magic-staff", "remote": ["mag"]})
    assert "Did you mean `mage`?" in wrong.json()["detail"]
    served.control(episode, "stop")
    wait_until(lambda: served.store.episode(episode).status == "stopped")


def test_a_team_file_gives_a_remote_role_its_own_deadline(tmp_path):
    path = tmp_path / "crew.yaml"
    path.write_text("model: scripted\nroles:\n  mage: {model: remote, deadline: 0.01}\n")
    team = parse_team(str(path))
    with serving(teams=[team]) as served:
        assert served.ended(served.start(team=team.label, max_rounds=2)).lost_turns == 2


def test_a_call_that_the_end_overtook_is_not_given_an_older_result(served):
    seats = ["g1", "g2", "g3", "g4"]
    episode, *players = seated(served, *seats, task="muster@4", turns="simultaneous")
    for player in players:
        player.act(player.turn()["round"])
    tents = [player.turn()["own"][0] for player in players]
    commits = [{"choices": f"{tent['id']}={tent['posts'][0]}"} for tent in tents]
    # Whoever begins round 3 commits last, and so ends the episode.
    order = [e.seats for e in served.store.log(episode) if isinstance(e, ev.RoundStart)][-1]
    closer = seats.index(order[1])
    for round_ in (2, 3):
        for number, player in enumerate(players):
            wait_until(lambda player=player, round_=round_: player.turn()["round"] == round_)
            commits_now = (number == closer) == (round_ == 3)
            player.act(round_, *["commit"] * commits_now, **commits[number] if commits_now else {})
    served.ended(episode)
    results = [player.look()["last_result"] for player in players]
    assert results.pop(closer).startswith("You committed")
    assert all(result.startswith("It was not played") for result in results)


def test_a_players_request_does_not_undo_a_pause_after_a_restart(url):
    with serving(url) as served:
        episode, player = seated(served, "mage")
        round_ = player.turn()["round"]
        served.control(episode, "pause")
        player.act(round_)
        wait_until(lambda: served.store.episode(episode).paused)
    with serving(url) as served:
        player.http = served.http
        assert player.look()["state"] == "stopped"
