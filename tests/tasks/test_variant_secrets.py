"""A variant's passwords cannot be guessed, and only the facts tell a decoy from what is needed."""

import re
from collections import Counter
from fractions import Fraction

import pytest

from app.authoring.variants import augment_tasks
from engine.world.briefing import briefings
from engine.world.briefing_text import task_text
from engine.world.game import Game
from engine.world.layout import PASSWORD_WORDS
from engine.world.placements import Clue
from tasks.loading import list_tasks, load_task, shipped_path, shipped_task
from tasks.variants import changes as c
from tasks.variants import guess_chance
from tasks.variants.builder import VariantBuilder, VariantRejected
from tasks.variants.draft import TaskDraft
from tasks.variants.materials import GOODS, KEYS
from tasks.variants.passwords import lengthen_passwords
from tests.tasks.files import CUTTER, JOINER, YARD, written
from tests.tasks.test_variants import CHAIN, DECOY

PAIR = {"cutter": CUTTER, "joiner": JOINER}


def chances(scenario):
    """For each password and each seat or sign with a clue to it: the chance that a team with every
    other clue opens it, if all seats guess on every turn and never repeat a guess."""
    sources = [seat.knows for seat in scenario.seats.values()]
    sources += [getattr(spec, "tells", []) for spec in scenario.things.values()]
    guesses = len(scenario.seats) * scenario.task.rounds
    for id_, spec in scenario.things.items():
        words = {Clue(password=id_, word=n + 1) for n in range(getattr(spec, "password", 0))}
        assert words <= {clue for clues in sources for clue in clues}
        for lacking in filter(words.intersection, sources):
            known = {clue for clues in sources if clues is not lacking for clue in clues}
            if unknown := words - known:
                yield Fraction(guesses, len(set(PASSWORD_WORDS)) ** len(unknown))


def test_no_password_of_the_suite_is_guessed_once_in_a_hundred_episodes():
    worst = {t.id: max(chances(t.scenario), default=0) for t in list_tasks("augmented")}
    assert max(worst.values()) < Fraction(1, 100)
    assert sum(map(bool, worst.values())) >= 50
    for id_, chance in worst.items():
        assert guess_chance(shipped_task(id_).scenario) == pytest.approx(float(chance))
    assert guess_chance(shipped_task("eight-kings").scenario) == 1


def test_a_refusal_does_not_tell_which_words_were_right(tmp_path):
    box = {"chest": "box", "at": "Camp", "password": 3, "holds": {"log": 1}}
    game = Game(written(tmp_path, PAIR, [*YARD, box]).scenario, 0)
    game.begin_round("sequential")

    def guess(*words):
        return game.act("cutter", "interact", {"target": "box", "password": " ".join(words)})

    a, b, d = game.world.layout.password("box", 3)
    wrong = [guess("x", "x", "x"), guess(a, b, "x"), guess("x", b, d), guess(a, "x", d)]
    assert {one.result for one in wrong} == {"Refused. That is not the password of box."}
    assert guess(a).result == guess("x").result and guess(a, b, d, "x").outcome == "refused"
    assert guess(a, b, d).outcome == "done"


@pytest.mark.parametrize(("rounds", "words"), [(1000, 4), (40, 3)])
def test_each_holder_gets_enough_words_for_the_teams_turns_and_only_once(tmp_path, rounds, words):
    seats = {
        "cutter": CUTTER | {"knows": [{"password": "box", "word": 2}], "brief": "Keep one word."},
        "joiner": JOINER | {"count": 3},
    }
    things = [
        *YARD,
        {"chest": "box", "at": "Camp", "password": 2, "holds": {"log": 1}},
        {"sign": "slate", "at": "Camp", "tells": [{"password": "box"}, {"location": "box"}]},
    ]
    builder = VariantBuilder(written(tmp_path, seats, things, rounds=rounds), 5)
    variant = builder.build([CHAIN])
    (path := tmp_path / "hard.yaml").write_text(variant.text)
    again = VariantBuilder(load_task(path), 6)
    scenario = again.solved.scenario
    assert scenario.things["box"].password == 2 * words
    assert [clue.word for clue in scenario.seats["cutter"].knows] == [
        *range(words + 1, 2 * words + 1)
    ]
    assert scenario.things["slate"].tells == [
        *(Clue(password="box", word=n + 1) for n in range(words)),
        Clue(location="box"),
    ]
    assert scenario.seats["cutter"].brief == "Keep one phrase."
    lengthen_passwords(draft := TaskDraft(again.solved))
    assert draft.data == again.solved.data


def test_a_kept_variant_whose_password_can_be_guessed_is_named(tmp_path):
    text = shipped_path("magic-staff-hard").read_text()
    (path := tmp_path / "magic-staff-hard.yaml").write_text(text)
    said = []
    augment_tasks([shipped_task("magic-staff")], 0, tmp_path, None, None, on_progress=said.append)
    assert said == []
    path.write_text(re.sub(r".*word: [23]}\n", "", text).replace("password: 3", "password: 1"))
    augment_tasks([shipped_task("magic-staff")], 0, tmp_path, None, None, on_progress=said.append)
    assert len(said) == 1 and "can be guessed" in said[0] and str(path) in said[0]


def added(task, label):
    changes = (text for text in task.scenario.task.variant.changes if text.startswith(label))
    return [found[1] for text in changes if (found := re.search(r"needs (\w+), which", text))]


def test_decoys_of_the_suite_have_the_names_and_places_in_lists_of_needed_chains():
    materials = {names.product: names for names in (*GOODS, *KEYS)}
    roles, decoy_first = Counter(), Counter()
    for task in list_tasks("augmented"):
        scenario, needed = task.scenario, added(task, "Longer chain")
        text = task_text(next(iter(briefings(Game(scenario, 0), "sequential").values())).guide)
        assert not re.search(r"(?i)decoy|false_|spoiled_|cracked_|counterfeit|kit has been", text)
        roles.update((product, "needed") for product in needed)
        for product in added(task, "Decoy"):
            roles[product, "decoy"] += 1
            # The briefing is enough to tell: only its own recipe has the product.
            lines = [line for line in text.splitlines() if re.search(rf"\b{product}\b", line)]
            assert len(lines) == 1 and lines[0].startswith(f"- 1 {product} from")
            for other in needed:
                for field in "node", "station", "product":
                    names = [getattr(materials[one], field) for one in (product, other)]
                    at = [re.search(rf"(?m)^- (\d+ )?{name}\b", text).start() for name in names]
                    decoy_first[field, at[0] < at[1]] += 1
    assert {product for product, role in roles if role == "decoy"} <= {
        product for product, role in roles if role == "needed"
    }
    assert len(decoy_first) == 6
    assert min(decoy_first.values()) >= 0.25 * decoy_first.total() / 3


def test_a_decoy_reads_exactly_like_a_needed_chain_but_for_the_need(tmp_path):
    builder = VariantBuilder(written(tmp_path, PAIR), 5)
    decoyed = builder.step(builder.solved, DECOY)
    [names] = [one for one in GOODS if one.product in decoyed.scenario.rules.recipes]
    chain = CHAIN.model_copy(update=names._asdict() | {"needed_by": "joiner"})
    needed = builder.step(builder.solved, chain)
    lines = task_text(needed.guide).splitlines()
    lines.remove(f"2. joiner holds 1 {names.product}")
    assert lines == task_text(decoyed.guide).splitlines()


def test_a_model_cannot_name_a_decoy_or_mark_what_is_needed(tmp_path):
    assert "name" not in c.Decoy.model_fields
    builder = VariantBuilder(written(tmp_path, PAIR), 5, "openai/mock")
    with pytest.raises(VariantRejected, match="`real` in a name"):
        builder.step(builder.solved, CHAIN.model_copy(update={"product": "Real_glue"}))
