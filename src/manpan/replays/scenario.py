"""Scenarios: matches with their packs and moves written out. Playing them, and making them from logs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from manpan.base import limits
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.files import json_values, read_text
from manpan.base.models import Model, located
from manpan.base.text import Text
from manpan.base.values import fold_keys, whole
from manpan.engine.game import Game, RuleSet
from manpan.engine.notation import SEAT, Entry, log_of
from manpan.engine.state import NOBODY, OVER
from manpan.games.registry import DEFAULT_GAME, find_game
from manpan.games.rulebook import parse_rules


class _Scenario(Model):
    name: object = None
    game: str = DEFAULT_GAME
    rules: dict[str, object] = {}
    match_rounds: object = None
    start: dict[str, object] = {}
    rounds: list[dict[str, object]]
    expect: object = None


class _Round(Model):
    deck: list[str] | str
    moves: list[str] = []


@dataclass
class Replay:
    """A scenario, played as far as its moves go."""

    name: str | None
    rounds: list[dict[str, Any]] = field(default_factory=list)
    """The finished rounds."""
    next: dict[str, Any] | None = None
    """The question at which the moves ran out."""
    error: str | None = None
    story: list[str] = field(default_factory=list)
    """The play in words, if that was asked for."""

    def to_json(self) -> dict[str, Any]:
        if self.error is not None:
            return {"name": self.name, "error": self.error}
        return {"name": self.name, "rounds": self.rounds, "next": self.next}


class Referee:
    """Plays one scenario on the engine, checking every move."""

    def __init__(self, data: object, story: bool = False, only: int | None = None) -> None:
        """With `story`, rounds are told in words too. With `only`, no other round is told or listed."""
        scenario = _Scenario.read(data)
        self.game = game = find_game(scenario.game)
        self.rules = game.rules.defaults() | parse_rules(game, scenario.rules)
        self.result = Replay(name_of(data))
        self._story, self._only = story, only
        if not scenario.rounds and only is None:
            raise InputError("A scenario needs at least one round. Add one with its deck and moves.")
        self.state = game.new_state(self.rules, 0)
        self._engine, self._flow = game.compiled.engine, game.compiled.flow
        self._flow.open_match(self.state)
        self._start_from(fold_keys(scenario.start))
        view = self.state.visible
        stated = view.round_index + len(scenario.rounds) if scenario.match_rounds is None else scenario.match_rounds
        view.match_rounds = whole(stated, "match_rounds", int(view.round_index) + 1, limits.MATCH_ROUNDS)
        going = True
        for written in scenario.rounds:
            with located(f"Round {view.round_index + (self.result.next is not None)}"):
                if not going:
                    why = "the one before is unfinished" if self.result.next else "the match has ended"
                    raise InputError(f"This round is listed although {why}. Remove it.")
                going = self._play_round(fold_keys(written)) and self._flow.close_round(self.state)
        if only is not None and not self.result.rounds and (self.result.next is None or only != view.round_index):
            raise InputError(f"This match has no round {only}. Rounds count from 0.")

    def _start_from(self, start: Mapping[str, object]) -> None:
        view, seats = self.state.visible, self.game.seats(self.rules)
        ranges = {"round": (0, limits.MATCH_ROUNDS - 1), "dealer": (0, seats - 1), **self.game.carried}
        for key, value in start.items():
            if key in ranges:
                view["round_index" if key == "round" else key] = whole(value, f"start.{key}", *ranges[key])
            elif key != "balances":
                raise unknown("key in start", key, [*ranges, "balances"])
            elif isinstance(value, list) and len(value) == seats:
                view.balance[:seats] = [whole(won, "A balance", 1, seats * 10**12) for won in value]
            else:
                raise InputError(f"start.balances must be a list of {seats} amounts, one for each seat.")

    def _play_round(self, written: dict[str, object]) -> bool:
        """Return whether the round was finished."""
        state, view, notation = self.state, self.state.visible, self.game.notation
        for key in written.keys() - {*_Round.model_fields, *notation.ROUND_KEYS}:
            raise unknown("key", key, [*_Round.model_fields, *notation.ROUND_KEYS])
        listed = _Round.read({key: value for key, value in written.items() if key not in notation.ROUND_KEYS})
        self._stack(listed.deck)
        notation.set_up(view, written)
        self._flow.open_round(state)
        wanted = self._only in (None, view.round_index)
        story = self.result.story if self._story and wanted else None
        if story is not None:
            title = Text("Round {round}. {seat} deals.", "{round}번 판. 선은 {seat}.")
            story += ["", title(round=view.round_index, seat=SEAT(seat=view.dealer))]
            story += notation.narrate(log_of(state), None, state)
        for number, text in enumerate(listed.moves, 1):
            with located(f"move {number}"):
                move = self._checked(text)
            before = story is not None and self.game.state.copy_of(state)
            self._engine.apply(state, move)
            if story is not None and before is not False:
                story += notation.narrate(log_of(state, before.logged), before, state)
        if view.question != OVER:
            self.result.next = {"seat": int(view.seat), "moves": self.legal_moves()}
        elif wanted:
            self.result.rounds.append(self._summary())
        if story is not None:
            story += self._closing_words()
        return bool(view.question == OVER)

    def _stack(self, deck: str | list[str]) -> None:
        pack = self.game.pack
        cards, wanted = pack.in_order(deck), self._engine.cards_in_pack(self.state.visible.rules)
        if missing := wanted & ~sum(cards):
            raise InputError(f"The deck lacks {' '.join(pack.spell(missing))}. List all {wanted.bit_count()} cards.")
        if extra := sum(cards) & ~wanted:
            raise InputError(f"The deck holds {' '.join(pack.spell(extra))}, which these rules leave out. Remove it.")
        self.state.pack[: len(cards)] = cards
        self.state.pack_size = len(cards)

    def legal_moves(self) -> list[str]:
        return legal_moves(self.game, self.state)

    def _checked(self, text: str) -> int:
        view = self.state.visible
        if view.question == OVER:
            raise InputError(f"{quoted(text)} is left over after the round has ended. Remove it.")
        move = self.game.notation.parse(text, view)
        if move not in self.game.compiled.legal_moves(view):
            raise InputError(f"{quoted(text)} is illegal. Seat {view.seat} may: {', '.join(self.legal_moves())}.")
        return move

    def _summary(self) -> dict[str, Any]:
        state = self.state
        return {
            "outcome": self.game.names["outcome"][state.outcome],
            "winner": None if state.winner == NOBODY else int(state.winner),
            "points": int(state.points),
            "balances": state.visible.balance[: state.visible.seats].tolist(),
            **self.game.notation.holdings(state),
        }

    def _closing_words(self) -> list[str]:
        if asked := self.result.next:
            question = Text("{seat} is to answer: {moves}", "{seat} 차례. 가능한 수: {moves}")
            return [
                *self.game.notation.position(self.state),
                question(seat=SEAT(seat=asked["seat"]), moves=", ".join(asked["moves"])),
            ]
        ends = zip(self.result.rounds[-1]["balances"], self.state.opening_balance, strict=False)
        balances = Text("Balances: {won}", "잔액: {won}")(
            won=", ".join(f"{now:,} ({now - was:+,})" for now, was in ends)
        )
        unpaid = Text(
            "{won:,} won stays unpaid, since nobody pays more than their balance.",
            "잔액을 넘는 {won:,}원은 내지 않습니다.",
        )
        return [*[unpaid(won=self.state.unpaid)] * bool(self.state.unpaid), balances]


def legal_moves(game: Game, state: Any) -> list[str]:
    return [game.notation.spell(move, state.visible) for move in game.compiled.legal_moves(state.visible)]


def read_scenarios(path: Path) -> list[object]:
    """One JSON object, a list of them, or JSON Lines."""
    values = list(json_values(read_text(path, limits.SCENARIO_FILE_BYTES), path))
    found = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    if not found:
        raise InputError(f"{path} holds no scenario. Write one JSON object, or one on each line.")
    return found


def name_of(data: object) -> str | None:
    names = [value for key, value in data.items() if str(key).lower() == "name"] if isinstance(data, Mapping) else []
    return str(names[0]) if names and names[0] is not None else None


def play_scenario(data: object, story: bool = False, only: int | None = None) -> Replay:
    """Play a scenario. What is wrong with it comes back as the result's `error`."""
    try:
        if isinstance(data, InputError):
            raise data
        return Referee(data, story, only).result
    except InputError as error:
        return Replay(name_of(data), error=str(error))


def written_round(game: Game, log: Sequence[Entry], pack: Iterable[int] | None = None) -> dict[str, object]:
    """A scenario's round, from its events."""
    notation = game.notation
    cards = (entry.card for entry in log if entry.event in notation.PACK_EVENTS) if pack is None else pack
    return {
        "deck": [game.pack.spell(card)[0] for card in cards],
        **notation.stated(log),
        "moves": notation.answers(log),
    }


def written_match(
    game: Game, rules: RuleSet, name: str, match_rounds: int, rounds: list[dict[str, object]]
) -> dict[str, Any]:
    return {
        "name": name,
        "game": game.name,
        "rules": game.differences(rules),
        "match_rounds": match_rounds,
        "rounds": rounds,
    }


def written_position(game: Game, rules: RuleSet, state: Any) -> dict[str, Any]:
    """A scenario that ends at the question which `state` is at."""
    view = state.visible
    start = {
        "round": int(view.round_index),
        "dealer": int(view.dealer),
        "balances": state.opening_balance[: view.seats].tolist(),
        **{name: int(view[name]) for name in game.carried},
    }
    so_far = written_round(game, log_of(state), state.pack[: state.pack_size].tolist())
    name = f"match {state.match}, round {view.round_index}"
    return {**written_match(game, rules, name, int(view.match_rounds), [so_far]), "start": start}
