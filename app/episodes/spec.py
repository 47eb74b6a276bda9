"""An episode's settings, which are stored as JSON so that any process can resume it."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.store import Conflict, Store
from engine.conditions import find_condition
from engine.errors import InputError, RunError
from engine.teams import TeamSpec
from engine.world.game import TurnOrder
from engine.world.scenario import Scenario
from engine.world.task import MAX_ROUNDS
from tasks.loading import TaskFile

# The largest integer that JavaScript holds exactly. It fits the column too.
MAX_SEED = 2**53 - 1
MAX_PACE = 3600

_RULES = {
    "seed": f"The seed must be a whole number from 0 to {MAX_SEED}",
    "order": "The turn order must be sequential or simultaneous",
    "rounds": f"An episode has 1 to {MAX_ROUNDS:,} rounds",
    "pace": f"The pace must be from 0 to {MAX_PACE:,} seconds",
    "max_tokens": "The token cap must be a whole number above 0",
    "max_cost": "The cost cap must be a number of dollars above 0",
}


class EpisodeSettings(BaseModel):
    """The part of a spec that is stored in the episode's row. The log holds the scenario."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    team: TeamSpec
    # As file.py:function. It is code, so it is never taken from a log, which may be imported.
    verifier: str | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    condition: str = "full"
    order: TurnOrder = "sequential"
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    # The least seconds between turns.
    pace: Annotated[float, Field(ge=0, le=MAX_PACE)] = 0.0
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    max_cost: Annotated[float, Field(gt=0)] | None = None

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """Validate the values. Raises InputError, with the rule that was broken."""
        try:
            return cls(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0])
            rule = _RULES.get(name, f"{name}: {problem['msg']}")
            raise InputError(f"{rule}, not {str(problem['input'])[:40]}.") from None

    @classmethod
    def stored(cls, store: Store, id_: str) -> Self:
        """Read a stored episode's settings. Raises Conflict for an imported episode."""
        if (text := store.spec(id_)) is None:
            raise Conflict(
                f"Episode {id_} was imported, so it cannot be played on: a file never chooses "
                "the models, endpoints or code that run here."
            )
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            raise RunError(
                f"Episode {id_} has settings that this version cannot read. Upgrade to run it."
            ) from None

    def to_store(self) -> str:
        return self.model_dump_json(exclude={"scenario"})


class EpisodeSpec(EpisodeSettings):
    """Everything that is needed to start an episode. Build it with `EpisodeSpec.of`."""

    scenario: Scenario

    @classmethod
    def of(
        cls,
        task: TaskFile,
        team: TeamSpec,
        *,
        remote: Sequence[str] = (),
        deadline: float | None = None,
        seed: int = 0,
        condition: str = "full",
        order: str = "sequential",
        rounds: int | None = None,
        pace: float | None = None,
        max_tokens: int | None = None,
        max_cost: float | None = None,
    ) -> Self:
        """Build the spec for a team on a task. Raises InputError for a value that is not valid.

        Args:
            remote: Seats or roles that are played from outside, in place of the team's agents.
            deadline: Seconds for a remote seat's turn. None is the default, and 0 is no limit.
            rounds: A round budget in place of the task's own.
            pace: The least seconds between two turns.
        """
        return cls.checked(
            scenario=task.scenario,
            verifier=task.verifier,
            team=team.with_remote(remote, task.scenario.roles, deadline),
            seed=seed,
            condition=find_condition(condition).name,
            order=order,
            rounds=rounds,
            pace=pace or 0.0,
            max_tokens=max_tokens,
            max_cost=max_cost,
        )
