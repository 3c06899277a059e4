"""The Gymnasium environment that `manpan.gym` gives: one seat of `env`, with strategies in the others."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Env
from numpy.typing import NDArray

from manpan.api.environment import EPISODE_OVER, MOST_SKIPPED, Environment
from manpan.api.match import Match
from manpan.base.errors import InputError, unknown
from manpan.base.options import Spec
from manpan.base.text import Text
from manpan.base.values import whole

Observation = NDArray[np.float32]


class OneSeat(Env):  # type: ignore[misc]
    """An environment whose episodes are matches. A step is the learner's move and all the others' until its next."""

    metadata: dict[str, Any] = {"render_modes": ["ansi", "human"], "render_fps": 1}

    def __init__(self, table: Environment, opponents: Sequence[Spec], seat: int | None) -> None:
        self._table, self._agents, others = table, table.possible_agents, len(table.possible_agents) - 1
        if len(opponents) not in (1, others):
            raise InputError(
                Text(
                    "{n} opponents were given for {others} other seats. Give one for all of them, or one for each.",
                    "나머지 자리는 {others}개인데 상대를 {n}명 주었습니다. 모든 자리에 한 명을 주거나 자리마다 한 명씩 "
                    "주세요.",
                ),
                n=len(opponents),
                others=others,
            )
        self._opponents = [*opponents] * (others // len(opponents))
        for each in opponents:
            table._model._player(each)
        self._fixed = None if seat is None else whole(seat, "seat", 0, others)
        self._first_seat = 0
        self.seat = self._fixed or 0
        """The learner's seat in this episode."""
        self.actions, self.layout, self.render_mode = table.actions, table.layout, table.render_mode
        self.action_of, self.move_of = table.action_of, table.move_of
        self.metadata = self.metadata | {key: table.metadata[key] for key in ("name", "observation_version")}
        self.action_space = table.action_space(self._agents[0])
        self.observation_space = table.observation_space(self._agents[0])["observation"]
        self._owed = 0.0
        """The learner's result in the rounds that have ended since its last reward."""

    @property
    def match(self) -> Match:
        """The `Match` of this episode, for its `view` and `suggest`. Make moves only through `step`."""
        return self._table.match

    @property
    def _is_over(self) -> bool:
        return bool(self._table.terminations[self._agents[self.seat]])

    def _act(self, action: int) -> None:
        self._table.step(action)
        self._owed += self._table.rewards[self._agents[self.seat]]

    def _let_others_play(self) -> None:
        while not self._is_over and (seat := self.match._stepper.seat) != self.seat:
            opponent = self._opponents[(seat - self.seat) % len(self._agents) - 1]
            self._act(self.action_of(self.match.suggest(opponent)))

    def _seen(self) -> tuple[Observation, dict[str, Any]]:
        seen = self._table.observe(agent := self._agents[self.seat])
        return seen["observation"], {"seat": self.seat, "action_mask": seen["action_mask"], **self._table.infos[agent]}

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, object] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode, and play up to the learner's first move. A match in which it has none is passed over."""
        for key in options or ():
            raise unknown(Text("option of reset", "reset 옵션"), key, ())
        if seed is not None:  # A loop that gives each episode a seed must also meet every seat.
            self._first_seat = seed = whole(seed, "seed", 0, 2**64 - 1)
        super().reset(seed=seed)
        for tried in range(MOST_SKIPPED):
            self._table.reset(None if tried else seed)
            in_turn = (self._first_seat + self._table._next - 1) % len(self._agents)
            self.seat = in_turn if self._fixed is None else self._fixed
            self._owed = 0.0
            self._let_others_play()
            if not self._is_over:
                break
        return self._seen()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Make the learner's move. The reward is its net in points, in any rounds that end before its next move."""
        if self.match and self._is_over:
            raise InputError(EPISODE_OVER)
        self._act(action)
        self._let_others_play()
        (observation, info), reward, self._owed = self._seen(), self._owed, 0.0
        return observation, reward, self._is_over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether the learner may take it now."""
        return self._table._mask_of(self.seat).view(bool)

    def render(self) -> str | None:
        return self._table.render()
