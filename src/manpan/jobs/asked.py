"""`Asked`: a request together with the stored design that it resumes, if there is one.

A study reads its options through this class, and so needs no code of its own for resuming. Whatever the request leaves
out is taken from the folder, and whatever it states must agree with the folder.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Generic, TypeVar, cast

from manpan.base.options import Option, Spec
from manpan.base.text import Text
from manpan.engine.game import Game
from manpan.jobs.design import CARRIED_OVER, Design
from manpan.jobs.request import Request
from manpan.jobs.resolve import game_for, plan_for, player_for
from manpan.jobs.sizing import Sizing
from manpan.players.player import Player
from manpan.players.spec import DEFAULT_PLAYER, reloaded
from manpan.simulate.options import MATCH_ROUNDS, MATCHES, NO_REPORT, ROUNDS
from manpan.simulate.plan import Plan, differences_between, player_differences, refuse_differences

D = TypeVar("D", bound=Design)
T = TypeVar("T")

DEFAULT_MATCHES = 2000


@dataclass(frozen=True)
class Asked(Generic[D]):
    request: Request
    stored: D | None = None

    @cached_property
    def game(self) -> Game:
        return game_for(self.request, self.stored.plan if self.stored else None)

    def plan(
        self, matches: int = DEFAULT_MATCHES, players: Sequence[Player] | None = None, events: int | None = 0
    ) -> Plan:
        """Resolve the common options. `matches` and `events` are the defaults, and `players` replaces --player."""
        return plan_for(self.request, matches, self.stored.plan if self.stored else None, players, events)

    def plan_of_rounds(self, rounds: int, player: Player) -> Plan:
        """Like `plan`, with `player` in every seat. By default the plan has `rounds` matches of one round each."""
        request = self.request
        if not (self.stored or request[ROUNDS] or request[MATCHES] or request[MATCH_ROUNDS]):
            request = replace(request, flags={**request.flags, ROUNDS.name: rounds})
        return replace(self, request=request).plan(max(rounds // (request[MATCH_ROUNDS] or 1), 1), [player])

    def value(self, option: Option[T], default: T) -> T:
        """Read an option that cannot change on a resume. The design must keep it in a field of the same name."""
        given = self.request[option]
        self.must_agree(option.name, given, lambda stored: getattr(stored, option.name))
        return cast(T, getattr(self.stored, option.name)) if self.stored else default if given is None else given

    def must_agree(self, name: str, given: object, stored: Callable[[D], object]) -> None:
        """Refuse to resume if the request states a value other than the stored one."""
        if self.stored and given is not None:
            refuse_differences(differences_between({name: stored(self.stored)}, {name: given}))

    def player(self, option: Option[Spec], default: str = DEFAULT_PLAYER) -> Player:
        """Read an option that names one player. The design must keep the player in a field of the same name."""
        given = player_for(self.request, self.game, option, default)
        if not self.stored:
            return given
        stored = cast(Player, getattr(self.stored, option.name))
        return self.same_players([stored], [given] if self.request[option] else None)[0]

    def same_players(self, stored: Sequence[Player], given: Sequence[Player] | None) -> list[Player]:
        """Return the stored players, ready to play on. Refuse any `given` player that differs from the stored one."""
        now = [reloaded(self.game, player) for player in stored] if given is None else given
        before, after = ({"strategies": len(players)} for players in (stored, now))
        refuse_differences(differences_between(before, after, Text("the number of strategies", "전략의 개수")))
        refuse_differences(player_differences(stored, now))
        return list(map(Player.continuing, now, stored))

    @property
    def reported(self) -> bool:
        """Whether to write a report. A resumed job does as it did before, unless the request says otherwise."""
        unwanted = self.request[NO_REPORT]
        return (not self.stored or self.stored.reported) if unwanted is None else not unwanted

    def completed(self, design: D) -> D:
        """Fill in the fields that the driver looks after, and those that are carried over from the folder."""
        if not (stored := self.stored):
            return replace(design, reported=self.reported, sizing=Sizing.of(self.request, design.plan))
        marked = (each.name for each in fields(stored) if CARRIED_OVER.items() <= each.metadata.items())
        carried = {name: getattr(stored, name) for name in marked}
        sizing = stored.sizing.resumed(self.request, stored.plan, design.plan)
        return replace(design, **carried, reported=self.reported, sizing=sizing)
