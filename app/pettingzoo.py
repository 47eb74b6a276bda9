"""Any task as a PettingZoo parallel environment. It needs the `pettingzoo` extra."""

import json
import string
import sys
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Text, flatten, flatten_space, unflatten
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from engine.agents.dict_views import briefing_dict, observation_dict, parse_choice
from engine.agents.protocol import Choice, NoCall
from engine.errors import InputError
from engine.runtime import Setup, extra_turns_error_text, take_turn
from engine.world.briefing import briefings
from engine.world.goals import partial_success
from engine.world.observation import Observation
from engine.world.rules import MAX_MESSAGE
from tasks.loading import find_task, load_verifier

Json = dict[str, Any]
Step = tuple[dict[str, str], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]]

# One character of a message can take 12 in JSON, as an escaped surrogate pair.
_LONGEST_ACTION = 12 * MAX_MESSAGE + 1000
_PADDING = sys.maxunicode + 1


class _AnyText(Text):
    """A text space that holds any Unicode text, as chat can. Samples are short ASCII.

    It flattens to Unicode code points, padded with the highest code point plus one.
    """

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if mask is None and probability is None:
            mask = int(self.np_random.integers(64)), None
        return super().sample(mask, probability)


@flatten.register(_AnyText)
def _flatten(space: _AnyText, x: str) -> NDArray[np.int32]:  # type: ignore[misc]
    flat = np.full(space.max_length, _PADDING, dtype=np.int32)
    flat[: len(x)] = [ord(character) for character in x]
    return flat


@unflatten.register(_AnyText)
def _unflatten(_space: _AnyText, x: NDArray[np.int32]) -> str:  # type: ignore[misc]
    return "".join(map(chr, x[x != _PADDING].astype(np.int32)))


@flatten_space.register(_AnyText)
def _flatten_space(space: _AnyText) -> Box:
    return Box(0, _PADDING, (space.max_length,), np.int32)


class AgentWorldEnv(ParallelEnv):  # type: ignore[misc]
    """A task as a parallel environment. One step is one round, in simultaneous turn order.

    `task` is a task's id or path. An observation is text, and an action is a tool call:
    `{"tool": NAME, "args": {...}}`. Each reward is the change in the team's partial success.
    Every seat stays an agent until the episode ends, even while it is knocked out or retired.
    """

    metadata = {"name": "agentworld_v0", "render_modes": [], "is_parallelizable": True}

    def __init__(
        self,
        task: str,
        condition: str = "full",
        max_rounds: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode is not None:
            raise InputError("This environment draws nothing, so `render_mode` must be None.")
        found = find_task(task)
        verifier = load_verifier(found.verifier, found.scenario)
        self._setup = Setup(found.scenario, 0, "simultaneous", condition, max_rounds, verifier)
        self._next_seed = 0
        self.render_mode = None
        game = self._setup.new_game()
        if game.house.has_extra_turns:
            raise InputError(extra_turns_error_text("A PettingZoo agent", self._setup.condition))
        if game.house.has_plan:
            raise InputError("`shared-plan` needs a team to write the plan. Use `no-chat` here.")
        self.possible_agents = list(game.world.seats)
        self.agents: list[str] = []
        # Room for the scene, and for two of the longest messages from each seat. Delayed messages
        # of several rounds can arrive together.
        channel = game.world.scenario.channel
        messages = max(2, channel.delay + 1 if channel else 0) * len(game.world.seats)
        longest = 8000 + 200 * len(game.world.things) + MAX_MESSAGE * messages
        self._longest_observation = longest
        self.observation_spaces = {seat: _AnyText(longest) for seat in self.possible_agents}
        self.action_spaces = {seat: _AnyText(_LONGEST_ACTION) for seat in self.possible_agents}

    def render(self) -> None:
        """Do nothing: there is no render mode."""

    def observation_space(self, agent: str) -> Text:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Text:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Json | None = None
    ) -> tuple[dict[str, str], dict[str, Json]]:
        """Start an episode. Without a seed, use the previous seed plus one."""
        seed = self._next_seed if seed is None else int(seed)
        self._next_seed = seed + 1
        self._game = replace(self._setup, seed=seed).new_game()
        self.agents = list(self.possible_agents)
        self._rewarded = self._partial()
        texts, infos = self._begin_round()
        for seat, briefing in briefings(self._game, "simultaneous").items():
            infos[seat]["briefing"] = briefing_dict(briefing)
        return texts, infos

    def step(self, actions: dict[str, Any]) -> Step:
        """Play one round. Running out of rounds is truncation; any other end is termination."""
        if not self.agents:
            raise InputError("The episode is over, or has not begun. Call reset().")
        game, seats = self._game, self.agents
        for seat, observation in self._observations.items():
            if not game.verdict:
                take_turn(game, observation, _choice(actions.get(seat)))
        if not game.verdict:
            game.end_round()
        # On the ladder, a reward in mid-game would tell the seats whether their commits fit.
        is_told = game.verdict or not game.house.is_stationary
        partial = self._partial() if is_told else self._rewarded
        reward, self._rewarded = partial - self._rewarded, partial
        texts, infos = self._begin_round()
        truncated = game.verdict is not None and game.verdict.out_of_rounds
        if game.verdict:
            self.agents = []
            for info in infos.values():
                info.update(
                    status=game.verdict.status, partial=self._rewarded, state_hash=game.state_hash
                )
        terminated = game.verdict is not None and not truncated
        return (
            texts,
            dict.fromkeys(seats, reward),
            dict.fromkeys(seats, terminated),
            dict.fromkeys(seats, truncated),
            infos,
        )

    def _begin_round(self) -> tuple[dict[str, str], dict[str, Json]]:
        game = self._game
        active = [] if game.verdict else game.begin_round("simultaneous")
        self._observations: dict[str, Observation] = {seat: game.observe(seat) for seat in active}
        end = slice(-self._longest_observation, None)
        texts = {s: self._observations[s].text[end] if s in active else "" for s in self.agents}
        infos: dict[str, Json] = {seat: {"active": seat in active} for seat in self.agents}
        for seat, observation in self._observations.items():
            infos[seat]["observation"] = observation_dict(observation)
        return texts, infos

    def _partial(self) -> float:
        return partial_success(self._game.goal.achieved, self._game.goal.required)


parallel_env = AgentWorldEnv


def _choice(action: Any) -> Choice:
    if isinstance(action, str):
        try:
            action = json.loads(action)
        except (ValueError, RecursionError):
            return NoCall('An action is JSON: {"tool": NAME, "args": {...}}.')
    return parse_choice(action, "The policy")
