"""A match that is stepped from Python, with every move checked. Replay, advice and failure reports all use it."""

from collections.abc import Mapping, Sequence
from typing import Self

from manpan.base.errors import InputError, quoted
from manpan.base.files import Json
from manpan.engine.game import Game
from manpan.engine.notation import log_of
from manpan.engine.scenario import written_match, written_round
from manpan.engine.settings import RuleSet
from manpan.engine.state import NOBODY, OVER, CommonState


class Match:
    def __init__(self, game: Game, rules: RuleSet, state: CommonState) -> None:
        """Take up a match wherever `state` stands."""
        self.game, self.rules, self.state, self.view = game, rules, state, state.visible

    @classmethod
    def opened(cls, game: Game, rules: RuleSet, match_rounds: int) -> Self:
        """A new match, before its first deal."""
        match = cls(game, rules, game.new_state(rules, match_rounds))
        game.compiled.flow.open_match(match.state)
        return match

    def copy(self) -> Self:
        return type(self)(self.game, self.rules, self.game.state.copy_of(self.state))

    # Stepping

    def deal(self, cards: Sequence[int], stated: Mapping[str, object]) -> None:
        """Open a round from this pack, top first. `stated` holds the notation's ROUND_KEYS."""
        pack, wanted = self.game.pack, self.game.engine.cards_in_pack(self.view)
        if missing := wanted & ~sum(cards):
            raise InputError(f"The deck lacks {' '.join(pack.spell(missing))}. List all {wanted.bit_count()} cards.")
        if extra := sum(cards) & ~wanted:
            raise InputError(f"The deck holds {' '.join(pack.spell(extra))}, which these rules leave out. Remove it.")
        self.state.pack[: len(cards)], self.state.pack_size = cards, len(cards)
        self.game.notation.set_up(self.view, stated, self.rules)
        self.game.compiled.flow.open_round(self.state)

    @property
    def round_over(self) -> bool:
        return bool(self.view.question == OVER)

    @property
    def seat(self) -> int:
        return int(self.view.seat)

    @property
    def moves(self) -> list[str]:
        return [self.game.notation.spell(move, self.view) for move in self.game.compiled.legal_moves(self.view)]

    def play(self, text: str) -> None:
        """An illegal move changes nothing."""
        if self.round_over:
            raise InputError(f"{quoted(text)} is left over after the round has ended. Remove it.")
        move = self.game.notation.parse(text, self.view)
        if move not in self.game.compiled.legal_moves(self.view):
            raise InputError(f"{quoted(text)} is illegal. Seat {self.seat} may: {', '.join(self.moves)}.")
        self.game.engine.apply(self.state, move)

    def close_round(self) -> bool:
        """Pass the deal on after a round, and say whether the match has another."""
        return bool(self.game.compiled.flow.close_round(self.state))

    # What it has come to

    @property
    def balances(self) -> list[int]:
        return self.view.balance[: self.view.seats].tolist()

    @property
    def opening_balances(self) -> list[int]:
        return self.state.opening_balance[: self.view.seats].tolist()

    def result(self) -> Json:
        """Of a round that is over."""
        state = self.state
        return {
            "outcome": self.game.names["outcome"][state.outcome],
            "winner": None if state.winner == NOBODY else int(state.winner),
            "points": int(state.points),
            "balances": self.balances,
            **self.game.notation.holdings(state),
        }

    def scenario(self) -> Json:
        """The round in play, up to its present question."""
        game, state, view = self.game, self.state, self.view
        start = {"round": int(view.round_index), "dealer": int(view.dealer), "balances": self.opening_balances}
        start |= {name: int(view[name]) for name in game.carried}
        start |= {"refills_used": view.refills_used[: view.seats].tolist()} if self.rules["refills"] else {}
        so_far = written_round(game, self.rules, log_of(state), state.pack[: state.pack_size].tolist())
        name = f"match {state.match}, round {view.round_index}"
        return {**written_match(game, self.rules, name, int(view.match_rounds), [so_far]), "start": start}
