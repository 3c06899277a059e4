"""Stepping a match from Python, with every move checked. `Match`, replays, advice and Python players all use it."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Self, cast

import numpy as np

from manpan.base.errors import InputError, quoted
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.core.state import NOBODY, CommonState, CommonView, Moves
from manpan.engine.game import Game
from manpan.engine.notation.entries import log_of
from manpan.engine.notation.scene import Scene
from manpan.engine.scenario import written_match, written_round
from manpan.engine.settings.bonuses import STREAKS
from manpan.engine.settings.setting import RuleSet
from manpan.engine.view import Move, View
from manpan.kernel.record import memory_of

_ATTEMPTS = 100_000
_spelled: defaultdict[Game, dict[int, Move]] = defaultdict(dict)
"""A cache, by game and code, of the moves whose text is the same in every position."""


class Stepper:
    def __init__(self, game: Game, rules: RuleSet, state: CommonState | bytes) -> None:
        """Take up a match wherever `state` stands.

        Bytes are copied. A record is shared with its owner, so call `look` to catch up after the owner changes it.
        """
        self.game, self.rules = game, rules
        # Bare bytes are the quickest form to pass and to copy, and a plain NumPy record is the quickest to read.
        self.memory = (
            np.frombuffer(bytearray(state), np.uint8) if isinstance(state, bytes) else memory_of(state, np.uint8)
        )
        self.fields = cast(CommonState, np.frombuffer(self.memory, game.state.dtype)[0])
        self.view_fields: CommonView = self.fields["visible"]
        start = cast(Any, game.state.dtype.fields)["visible"][1]
        self.view_memory = self.memory[start : start + self.view_fields.dtype.itemsize]
        self._view_bytes, self._listing = self.view_memory.data, memoryview(bytearray(Moves.dtype.itemsize)).cast("q")
        # Compiled code reads its argument's `data`, which an array would build anew at every move.
        self._stepped, self._listed = SimpleNamespace(data=self.memory.data), SimpleNamespace(data=self._listing)
        self._step, self._known = game.compiled.step, _spelled[game]
        self.codes: list[int] = []
        self.moves: list[Move] = []
        """The legal moves, in the same order as `codes`. A round that is over has none."""
        self.look()

    @classmethod
    def opened(cls, game: Game, rules: RuleSet, match_rounds: int) -> Self:
        """A new match, before its first deal."""
        match = cls(game, rules, game.new_state(rules, match_rounds).tobytes())
        game.compiled.flow.open_match(match.state)
        return match

    def copy(self) -> Self:
        return type(self)(self.game, self.rules, self.memory.tobytes())

    @cached_property
    def state(self) -> CommonState:
        return self.game.state.within(self.memory)

    @cached_property
    def view(self) -> CommonView:
        return self.state.visible

    def redeal(self, view: bytes, seed: int) -> None:
        """Replace the state with a random round that agrees with this view. Later rounds get new deals too."""
        dice, wanted = np.frombuffer(bytearray(hashlib.sha256(b"%d" % seed).digest())), np.frombuffer(view, np.uint8)
        for _ in range(_ATTEMPTS):
            if self.game.compiled.try_a_pack(wanted, dice, self.memory) and self.view_memory.tobytes() == view:
                return self.look()
        raise RuntimeError("No pack fits this view.")

    # Stepping

    def deal(self, cards: Sequence[int], stated: Mapping[str, object]) -> None:
        """Open a round from these cards, top first. `stated` holds the values of the notation's ROUND_KEYS."""
        pack, wanted = self.game.pack, self.game.engine.cards_in_pack(self.view)
        if missing := wanted & ~sum(cards):
            raise InputError(
                Text(
                    "The deck lacks {missing}. List all {n} cards.",
                    "덱에 빠진 패가 있습니다: {missing}. {n}장을 모두 적으세요.",
                ),
                missing=" ".join(pack.spell(missing)),
                n=wanted.bit_count(),
            )
        if extra := sum(cards) & ~wanted:
            raise InputError(
                Text(
                    "The deck holds {extra}, which these rules leave out. Remove it.",
                    "이 규칙에서 쓰지 않는 패가 덱에 있습니다: {extra}. 빼세요.",
                ),
                extra=" ".join(pack.spell(extra)),
            )
        self.state.pack[: len(cards)], self.state.pack_size = cards, len(cards)
        self.game.notation.set_up(self.view, stated, self.rules)
        self.game.compiled.flow.open_round(self.state)
        self.look()

    def look(self, after: int = 0) -> None:
        """List the legal moves. If `after` is the code of a legal move, make that move first."""
        self.codes = codes = self._listing[1 : 1 + self._step(self._stepped, after, self._listed)].tolist()
        try:
            self.moves = [*map(self._known.__getitem__, codes)]
        except KeyError:
            self.moves = [self._known.get(code) or self.spell(code) for code in codes]

    def spell(self, code: int) -> Move:
        notation, names = self.game.notation, self.game.pack.names
        move = Move(notation.spell(code, self.view))
        move.kind, *words = move.split()
        move.cards = tuple(word for word in words if word in names)
        if move.kind not in notation.SPELLED_FROM_THE_TABLE:
            self._known[code] = move
        return move

    def code_of(self, move: object) -> int:
        """The code of a legal move that is written exactly as `moves` lists it, or 0 for anything else."""
        try:
            return self.codes[self.moves.index(move)] if isinstance(move, str) else 0  # type: ignore[arg-type]
        except ValueError:
            return 0

    @property
    def round_over(self) -> bool:
        return not self.moves

    @property
    def seat(self) -> int:
        return int(self.view_fields["seat"])

    def moves_in_words(self) -> Text:
        return Text.of(lambda: ", ".join(map(self.game.said, self.moves)))

    def scene(self, open_hands: bool, marked: int = 0) -> Scene:
        """The table, ready to be drawn. Without `open_hands`, only the asked seat's hand is face up."""
        view, asked = self.view, None if self.round_over else self.seat
        hands = dict(enumerate(self.state.hands[: view.seats].tolist())) if open_hands else {self.seat: view.hand}
        return Scene(self.game.pack, self.game.parts.drawing.areas(view, hands), asked, marked)

    def seen(self) -> View:
        return View(self.game, self.rules, self._view_bytes.tobytes(), self.moves.copy())

    def play(self, text: str) -> None:
        """Make a move as people type it. An illegal move raises an InputError and changes nothing."""
        self.look(self.code_of(text) or self.legal(text))

    def legal(self, text: str) -> int:
        """The code of a move as people type it. An illegal move raises an InputError."""
        if not (code := self.code_of(text)):
            if self.round_over:
                raise InputError(
                    Text(
                        "{move} is left over after the round has ended. Remove it.",
                        "판이 끝났는데 수가 남았습니다: {move}. 빼세요.",
                    ),
                    move=quoted(text),
                )
            code = self.game.notation.parse(self.game.in_english(text), self.view) if isinstance(text, str) else 0
            if code not in self.codes:
                raise InputError(
                    Text(
                        "{move} is illegal. Seat {seat} may: {moves}.",
                        "지금 할 수 없는 수입니다: {move}. {seat}번 자리가 할 수 있는 수: {moves}.",
                    ),
                    move=quoted(text),
                    seat=self.seat,
                    moves=self.moves_in_words(),
                )
        return code

    def close_round(self) -> bool:
        """Pass the deal on after a round, and return whether the match has another round."""
        return bool(self.game.compiled.flow.close_round(self.state))

    # Results

    @property
    def balances(self) -> list[int]:
        return cast(list[int], self.view_fields["balance"][: self.view_fields["seats"]].tolist())

    @property
    def opening_balances(self) -> list[int]:
        return cast(list[int], self.view_fields["opening_balance"][: self.view_fields["seats"]].tolist())

    def outcome(self) -> Json:
        """What every seat is told when a round is over."""
        state = self.fields
        return {
            "outcome": self.game.names["outcome"][state["outcome"]],
            "winner": None if state["winner"] == NOBODY else int(state["winner"]),
            "points": int(state["points"]),
            "balances": self.balances,
        }

    def result(self) -> Json:
        return self.outcome() | self.game.notation.holdings(self.fields)

    def start(self) -> Json:
        """How things stood when the round in play was dealt, in the form of a scenario's `start`."""
        view = self.view
        start = {"round": int(view.round_index), "dealer": int(view.dealer), "balances": self.opening_balances}
        start |= {name: int(view[name]) for name in self.game.carried}
        start |= {name: view[name][: view.seats].tolist() for name in STREAKS if view[name].any()}
        return start | ({"refills_used": view.refills_used[: view.seats].tolist()} if self.rules["refills"] else {})

    def scenario(self) -> Json:
        """The round in play as a scenario, up to its present question."""
        game, state, view = self.game, self.state, self.view
        so_far = written_round(game, self.rules, log_of(state), state.pack[: state.pack_size].tolist())
        name = f"match {state.match}, round {view.round_index}"
        return {**written_match(game, self.rules, name, int(view.match_rounds), [so_far]), "start": self.start()}
