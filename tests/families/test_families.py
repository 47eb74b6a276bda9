"""What holds for every family: certificates, the reference team, secrets and controls."""

import itertools

import pytest

from engine import events as ev
from engine.errors import InputError
from engine.families import FAMILIES, certificate_of, instance
from engine.families.family import Rng
from engine.replay import verify
from engine.runtime import Setup, play_in_memory
from engine.teams import parse_team
from engine.world.game import Game
from engine.world.placements import OwnedSpec
from tasks.loading import find_task
from tasks.runs import ORDERS, TaskRun
from tests.families.bots import BOTS, bot_wins

LOWEST = [f"{family.name}@{family.levels[0]}" for family in FAMILIES.values()]
SECOND = [f"{family.name}@{family.levels[1]}" for family in FAMILIES.values()]


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("name", [*LOWEST, *SECOND, "shares@4", "muster@7", "supply@5"])
def test_the_reference_team_wins_within_the_budgets(name, order):
    task = find_task(name)
    run, certificate = TaskRun(task, seed=1, order=order), certificate_of(task.scenario, 1)
    assert run.won
    assert run.end.round <= certificate.reference_rounds[0]
    assert (run.start.rounds, run.start.channel.allowance) == (
        certificate.rounds,
        certificate.allowance,
    )
    assert len(certificate.reference_rounds) == 20 and certificate.chance < 0.02
    assert run.start.task_hash == task.scenario.content_hash
    assert not [action for action in run.actions if action.outcome != "done"]
    assert verify([ev.decode(ev.encode(event)) for event in run.log]).matches


@pytest.mark.parametrize("condition", ["single-agent", "clear-channel", "told-protocol"])
@pytest.mark.parametrize("name", SECOND)
def test_a_control_is_the_same_puzzle_and_can_be_won(name, condition):
    def puzzle(run):
        return [thing | {"owner": None} for thing in run.start.scenario["task"]["things"]]

    task = find_task(name)
    full, control = TaskRun(task, seed=1), TaskRun(task, seed=1, condition=condition)
    assert control.won
    assert puzzle(control) == puzzle(full) != puzzle(TaskRun(task, seed=0))
    is_told = FAMILIES[task.scenario.task.ladder.family].protocol in control.start.briefing
    assert is_told == (condition == "told-protocol")
    assert ("## Channel" in control.start.briefing) == is_told


@pytest.mark.parametrize("name", SECOND)
def test_a_silent_seat_learns_nothing_of_what_the_others_own_or_do(name):
    """Every side channel is closed: what a seat is told depends only on its things and its chat."""

    def told(others):
        game = Game(instance(find_task(name).scenario, 1), 1)
        watcher, *rest = game.world.seats
        texts = []
        for _ in range(3):
            game.begin_round("sequential")
            for seat in rest:
                for tool, args in others(game, seat, watcher):
                    game.act(seat, tool, args)
            texts.append((game.observe(watcher).text, game.observe(watcher).own))
            game.end_round()
        return texts

    def signal(game, seat, watcher):
        for item in game.world.seats[seat].bag:
            yield "transfer_items", {"to": watcher, "item": item}
        for thing in game.observe(seat).own:
            if options := thing.get("rows") or thing.get("posts"):
                yield "commit", {"choices": f"{thing['id']}={options[0]}"}
        yield "complete", {"summary": "a secret"}
        assert not {"move_character", "post_note", "use_item", "interact"} & game.tools.keys()

    assert told(signal) == told(lambda *_: [])


@pytest.mark.parametrize("name", SECOND)
def test_the_ledger_credits_only_messages_that_arrived(name):
    run = TaskRun(find_task(name), seed=1)
    arrived, links = set(), 0
    for event in run.log:
        if isinstance(event, ev.Action):
            heard = {(link.action, event.seat) for link in event.links if link.kind == "message"}
            assert heard <= arrived
            links += len(heard)
        if isinstance(event, ev.Action | ev.RoundEnd):
            arrived.update(event.delta.delivered)
    chats = {action.number for action in run.actions if action.message}
    lost = chats - {number for number, _ in arrived}
    assert links and lost
    assert run.credit.chain & chats and not run.credit.chain & lost


@pytest.mark.parametrize("name", ["shares", "muster"])
def test_the_chance_and_the_winning_options_are_those_that_the_world_accepts(name):
    """Every way to commit is played, so any answer that meets the rule wins."""
    family = FAMILIES[name]
    puzzle = family.generate(4, Rng(f"{name}|4|2|0|"))
    scenario = instance(find_task(f"{name}@4").scenario, 2, budgets=False)
    owned = puzzle.all(OwnedSpec)
    options = [getattr(spec, "rows", None) or spec.posts for spec in owned.values()]
    answers, wins = list(itertools.product(*options)), []
    for answer in answers:
        game = Game(scenario, 0)
        game.begin_round("sequential")
        for (id_, spec), choice in zip(owned.items(), answer, strict=True):
            assert game.verdict is None
            game.act(spec.owner, "commit", {"choices": f"{id_}={choice}"})
        wins += [answer] * game.verdict.won
    assert len(wins) >= 2
    assert family.chance(puzzle) == len(wins) / len(answers)
    for place, id_ in enumerate(owned):
        assert family.winning_options(puzzle, id_) == {answer[place] for answer in wins}


@pytest.mark.parametrize("name", ["shares@24", "muster@16", "supply@16"])
def test_no_trick_wins_at_a_middle_level(name):
    scenario = find_task(name).scenario
    tricks = BOTS.keys() - ({"repeat everything"} if name == "muster@16" else set())
    assert [bot for bot in tricks if bot_wins(bot, scenario, 0)] == []


@pytest.mark.parametrize("name", SECOND)
def test_to_send_everything_wins_where_nothing_is_counted(name):
    assert bot_wins("send everything", instance(find_task(name).scenario, 1, budgets=False), 1)


@pytest.mark.parametrize("name", SECOND)
def test_a_noisy_team_resumes_as_it_played(name):
    setup, team = Setup(find_task(name).scenario, 1), parse_team("scripted:noise=0.4")
    log = play_in_memory(setup, team)
    assert log[-1].state_hash != play_in_memory(setup, parse_team("scripted"))[-1].state_hash
    again = play_in_memory(Setup.from_start(log[0]), team, log[: len(log) // 2])
    assert ev.encode(again) == ev.encode(log)


def test_a_salt_gives_other_instances_and_is_never_stored(monkeypatch):
    public = TaskRun(find_task("shares@6"))
    monkeypatch.setenv("AGENTWORLD_SALT", "correct horse")
    private = TaskRun(find_task("shares@6"))
    assert private.won and private.start.task_hash != public.start.task_hash
    assert private.start.seats["ash"].brief != public.start.seats["ash"].brief
    assert b"horse" not in ev.encode(private.log)
    monkeypatch.delenv("AGENTWORLD_SALT")
    assert verify(private.log).matches


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("shares@513", "from 4 to 512, not `513`"),
        ("shares@" + "9" * 40, "from 4 to 512"),
        ("muster@3", "from 4 to 64"),
        ("supply@-1", "from 4 to 128"),
        ("shares@2.5", "from 4 to 512"),
        ("shares", "as in `shares@6`"),
        ("share@24", "Did you mean `shares`"),
    ],
    ids=lambda value: value[:12],
)
def test_a_level_past_the_limit_is_refused_before_anything_is_generated(name, cause):
    with pytest.raises(InputError, match=cause):
        find_task(name)


def test_a_name_has_one_spelling():
    assert find_task(" Shares @ 006").id == "shares@6"
