"""The PettingZoo environment that `manpan.env` gives."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from manpan.api import observation
from manpan.api.match import Match
from manpan.base import limits
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.view import Move

_RENDER_MODES = ["ansi", "human"]
_ON_ILLEGAL = ("raise", "forfeit")
MOST_SKIPPED = 10_000
EPISODE_OVER = Text(
    "The episode is over. Call reset() to start the next.",
    "에피소드가 끝났습니다. reset()을 호출해 다음 에피소드를 시작하세요.",
)


class Environment(AECEnv):  # type: ignore[misc]
    """An environment whose episodes are matches, and whose agents are the seats."""

    def __init__(
        self,
        game: str,
        preset: str | Path,
        rules: Mapping[str, object] | None,
        match_rounds: int,
        render_mode: str | None,
        illegal: str,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise unknown(Text("render_mode", "render_mode 값"), render_mode, _RENDER_MODES)
        if illegal not in _ON_ILLEGAL:
            raise unknown(Text("value of illegal", "illegal 값"), illegal, _ON_ILLEGAL)
        self._forfeits = illegal == "forfeit"
        self._model = Match(game, preset, rules, 0, 0, match_rounds)
        definition, self._rules = self._model._stepper.game, self._model._stepper.rules
        self.render_mode = render_mode
        self.possible_agents = [f"seat_{seat}" for seat in range(definition.seats(self._rules))]
        self.metadata = {
            "name": f"{definition.name}_v{observation.VERSION}",
            "observation_version": observation.VERSION,
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        every_move = definition.notation.every_move()
        self.actions = tuple(every_move.values())
        """Each action's name, by its number."""
        self._codes, self._numbers = list(every_move), {code: number for number, code in enumerate(every_move)}
        self._observer = observation.Observer(definition, len(self.possible_agents))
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
        """Without a seed, each episode picks its own, so that copies of the environment do not repeat one another."""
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
        """The `Match` of this episode, for its `view` and `suggest`. Make moves only through `step`.

        >>> env = manpan.env("matgo", preset="plain")
        >>> env.reset(seed=1)
        >>> env.match.suggest("greedy")
        'play 8a'
        """
        if self._match is None:
            raise InputError(
                Text(
                    "The environment has no episode yet. Call reset() first.",
                    "아직 에피소드가 없습니다. 먼저 reset()을 호출하세요.",
                )
            )
        return self._match

    def action_of(self, move: str) -> int:
        """Return the action number of a move that is legal now.

        >>> env = manpan.env("matgo", preset="plain")
        >>> env.reset(seed=1)
        >>> env.actions[env.action_of("play 8a")]
        'play 8a'
        """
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
        """Return the move that a legal action number stands for.

        >>> env = manpan.env("matgo", preset="plain")
        >>> env.reset(seed=1)
        >>> first_legal = env.observe("seat_0")["action_mask"].argmax()
        >>> env.move_of(first_legal)
        'play 1g'
        """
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
        """Start an episode. After `reset(seed=S)`, the episodes have the deals of matches 0, 1, 2, ... of that seed.

        `options` is ignored. It cannot be refused, because PettingZoo's own tests pass options that mean nothing.

        >>> env = manpan.env("matgo", preset="plain")
        >>> env.reset(seed=1)
        >>> env.agents, env.agent_selection
        (['seat_0', 'seat_1'], 'seat_0')
        """
        if seed is not None:
            self._seed, self._next = whole(seed, "seed", 0, 2**64 - 1) & limits.SEED, 0
        # An episode must start with an agent to act, so a match that ends before any question is passed over.
        for _ in range(MOST_SKIPPED):
            self._match, self._next = self._model._another(self._seed, self._next), self._next + 1
            if not self._match.over:
                break
        self.agents, self._paid = self.possible_agents.copy(), 0
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self.match._stepper.seat]

    def step(self, action: int) -> None:
        """Take an action for the agent whose turn it is. An illegal action raises InputError, or forfeits.

        >>> env = manpan.env("matgo", preset="plain")
        >>> env.reset(seed=1)
        >>> env.step(env.action_of("play 8a"))
        >>> env.agent_selection
        'seat_1'
        """
        match = self.match
        if not self.agents:
            raise InputError(EPISODE_OVER)
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            # A wrapper may end the episode for one agent only, but the others cannot play on without that agent.
            self.truncations |= {agent: True for agent in self.agents if not self.terminations[agent]}
            self._was_dead_step(action)
            return
        mover, forfeited, point = self.agent_selection, False, self._rules["point_value"]
        try:
            move = self.move_of(action)
        except InputError:
            if not (forfeited := self._forfeits):
                raise
        else:
            match.play(move)
        self._cumulative_rewards[mover] = 0.0
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if forfeited:  # The round's side payments have not been rewarded yet.
            self.rewards[mover] -= match._stepper.opening_balances[self._seats[mover]] / point
            self.infos[mover] = {"forfeited": True}
        if forfeited or len(match._finished) > self._paid:
            for finished in match._finished[self._paid :]:
                for agent, net in zip(self.agents, finished.nets, strict=True):
                    self.rewards[agent] += net / point
            self._paid = len(match._finished)
            self._accumulate_rewards()
        if forfeited or match.over:
            self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.possible_agents[match._stepper.seat]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        """Return an agent's view as a vector, with a mask of the legal actions. `layout` locates each field.

        >>> env = manpan.env("matgo", preset="plain")
        >>> env.reset(seed=1)
        >>> observed = env.observe("seat_0")
        >>> int(observed["observation"][env.layout["hand"]].sum()), int(observed["action_mask"].sum())
        (10, 10)
        """
        if agent not in self._seats:
            raise unknown(Text("agent", "에이전트"), agent, self._seats)
        seat = self._seats[agent]
        return {"observation": self._observer.observe(self.match._stepper, seat), "action_mask": self._mask_of(seat)}

    def _mask_of(self, seat: int) -> NDArray[np.int8]:
        stepper, mask = self.match._stepper, np.zeros(len(self.actions), np.int8)
        if seat == stepper.seat:
            marks = mask.data
            for code in stepper.codes:
                marks[self._numbers[code]] = 1
        return mask

    def render(self) -> str | None:
        """Describe the position as the acting agent sees it. The "human" mode prints the text, and others return it.

        >>> env = manpan.env("matgo", preset="plain")
        >>> env.reset(seed=1)
        >>> print(env.render())
        Seat 0 holds 1g 4a 4r 5p2 6r 8a 9a 9p2 10p2 12d
        Floor: 2a 2r 3r 5a 8g 9r 9p1 11p1
        Seat 0: captured -; score 0
        Seat 1: captured -; score 0
        """
        stepper = self.match._stepper
        text = "\n".join(stepper.game.notation.seen(stepper.view))
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """Do nothing, since the environment holds no resources."""
