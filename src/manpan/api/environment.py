"""The PettingZoo environment that `manpan.env` gives."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from manpan.api import observation
from manpan.api.match import Match
from manpan.base import limits
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.view import Move

_RENDER_MODES = ["ansi", "human"]
_MOST_SKIPPED = 10_000


class Environment(AECEnv):  # type: ignore[misc]
    """An episode is a match. After `reset(seed=S)` the episodes have the deals of matches 0, 1, 2, ... of that seed."""

    def __init__(
        self,
        game: str,
        preset: str | Path,
        rules: Mapping[str, object] | None,
        match_rounds: int,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise unknown(Text("render_mode", "render_mode 값"), render_mode, _RENDER_MODES)
        self._model = Match(game, preset, rules, 0, 0, match_rounds)
        found, self._rules = self._model._stepper.game, self._model._stepper.rules
        self.render_mode, self.possible_agents = (
            render_mode,
            [f"seat_{seat}" for seat in range(found.seats(self._rules))],
        )
        self.metadata = {
            "name": f"{found.name}_v{observation.VERSION}",
            "observation_version": observation.VERSION,
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        every_move = found.notation.every_move()
        self.actions = tuple(every_move.values())
        """Each action's name, by its number."""
        self._codes, self._numbers = list(every_move), {code: number for number, code in enumerate(every_move)}
        self._observer = observation.Observer(found, len(self.possible_agents))
        self.layout = self._observer.layout
        """Where each field of the view lies in an observation."""
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, observation.MOST, (self._observer.size,), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seed: int | None = None
        """Without one, each episode picks its own, so that copies of the environment do not repeat one another."""
        self._next = 0
        self._match: Match | None = None
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @property
    def match(self) -> Match:
        """The episode in play, for its `view` and `suggest`. Play through `step` alone."""
        if self._match is None:
            raise InputError(
                Text(
                    "The environment has no episode yet. Call reset() first.",
                    "아직 에피소드가 없습니다. 먼저 reset()을 호출하세요.",
                )
            )
        return self._match

    def action_of(self, move: str) -> int:
        """The number of a move that is legal now."""
        stepper = self.match._stepper
        if not (code := stepper.code_of(move)):
            raise InputError(
                Text(
                    "{move} is illegal. {agent} may: {moves}.",
                    "지금 할 수 없는 수입니다: {move}. {agent} 에이전트가 할 수 있는 수: {moves}.",
                ),
                move=quoted(move),
                agent=self.agent_selection,
                moves=", ".join(stepper.moves),
            )
        return self._numbers[code]

    def move_of(self, action: int) -> Move:
        """The move of an action that is legal now."""
        stepper = self.match._stepper
        try:
            return stepper.moves[stepper.codes.index(self._codes[action] if action >= 0 else 0)]
        except (ValueError, IndexError, TypeError):
            legal = ", ".join(
                f"{self._numbers[code]} ({move})" for code, move in zip(stepper.codes, stepper.moves, strict=True)
            )
            raise InputError(
                Text(
                    "The action {action} is illegal. {agent} may take: {legal}.",
                    "지금 할 수 없는 행동입니다: {action}. {agent} 에이전트가 할 수 있는 행동: {legal}.",
                ),
                action=quoted(action),
                agent=self.agent_selection,
                legal=legal,
            ) from None

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """PettingZoo's own tests pass `options` that mean nothing, so they cannot be refused."""
        if seed is not None:
            self._seed, self._next = whole(seed, "seed", 0, 2**64 - 1) & limits.SEED, 0
        # An episode must start with an agent to act, so a match that ends before any question is passed over.
        for _ in range(_MOST_SKIPPED):
            self._match, self._next = self._model._another(self._seed, self._next), self._next + 1
            if not self._match.over:
                break
        self.agents, self._paid = self.possible_agents.copy(), 0
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self.match._stepper.seat]

    def step(self, action: int) -> None:
        match = self.match
        if not self.agents:
            raise InputError(
                Text(
                    "The episode is over. Call reset() to start the next.",
                    "에피소드가 끝났습니다. reset()을 호출해 다음 에피소드를 시작하세요.",
                )
            )
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            # A wrapper may end the episode for one agent only, but the others cannot play on without it.
            self.truncations |= {agent: True for agent in self.agents if not self.terminations[agent]}
            self._was_dead_step(action)
            return
        match.play(self.move_of(action))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if len(match._finished) > self._paid:
            for finished in match._finished[self._paid :]:
                for agent, net in zip(self.agents, finished.nets, strict=True):
                    self.rewards[agent] += net / self._rules["point_value"]
            self._paid = len(match._finished)
            self._accumulate_rewards()
        if match.over:
            self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.possible_agents[match._stepper.seat]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        if agent not in self._seats:
            raise unknown(Text("agent", "에이전트"), agent, self._seats)
        stepper, mask = self.match._stepper, np.zeros(len(self.actions), np.int8)
        if self._seats[agent] == stepper.seat:
            marks = mask.data
            for code in stepper.codes:
                marks[self._numbers[code]] = 1
        return {"observation": self._observer.observe(stepper, self._seats[agent]), "action_mask": mask}

    def render(self) -> str | None:
        """The position as the agent to act sees it."""
        stepper = self.match._stepper
        text = "\n".join(stepper.game.notation.seen(stepper.view))
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing that needs it."""
