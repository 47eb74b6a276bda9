"""Who a judge is: a name, and the settings that the name stands for."""

from dataclasses import dataclass

from app.store import Conflict, Store, notebooks
from app.store.notebooks import Sampling
from engine.agents.model.settings import ModelSettings
from engine.agents.naming import kind_of
from engine.agents.teams import TeamSpec, parse_team
from engine.errors import InputError

# What shapes a verdict. An endpoint may move, and a token cap may be raised after a cut reply.
SAMPLING = ("model", "temperature", "reasoning_effort")


@dataclass(frozen=True)
class Judge:
    name: str
    settings: ModelSettings

    @property
    def sampling(self) -> Sampling:
        given = {name: getattr(self.settings, name) for name in SAMPLING}
        return {name: value for name, value in given.items() if value is not None}

    def check(self, store: Store) -> None:
        """Raises Conflict if the name's stored verdicts came from other settings."""
        with store.database.reading() as connection:
            self.must_match(notebooks.sampling_of(connection, self.name))

    def must_match(self, stored: Sampling | None) -> None:
        if stored is None or stored == self.sampling:
            return
        changes = "; ".join(
            f"{name} was {stored.get(name, 'not set')}, and is {self.sampling.get(name, 'not set')}"
            for name in SAMPLING
            if stored.get(name) != self.sampling.get(name)
        )
        raise Conflict(
            f"The judge `{self.name}` has stored verdicts from other settings: {changes}. Use "
            "those again, or make this another judge: put its settings in a team file with a "
            "`label` of its own, and give that file as --judge."
        )


def find_judge(text: str, api_base: str | None = None) -> Judge:
    """Reads `--judge`. It may read a file, so never give it a request's text."""
    return judge_of(parse_team(text, api_base))


def is_one_model(team: TeamSpec) -> bool:
    model = team.default.model
    return model is not None and kind_of(model) == "model" and not (team.roles or team.seats)


def judge_of(team: TeamSpec) -> Judge:
    if not is_one_model(team):
        raise InputError(
            f"`{team.label}` cannot judge. A judge is one model: give a name such as "
            "openai/gpt-5-mini, or a team file with a `model` and no `roles` or `seats`."
        )
    settings = {name: getattr(team.default, name) for name in ModelSettings.model_fields}
    settings["endpoint"] = team.default.endpoint or team.api_base
    return Judge(team.label, ModelSettings(**settings))
