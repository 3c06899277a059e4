"""`Match`: a match that its caller plays one move at a time."""

import marshal
import secrets
import weakref
from collections.abc import Hashable, Mapping
from copy import deepcopy
from functools import lru_cache
from operator import sub
from pathlib import Path
from typing import Any, NamedTuple, Self

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.files import Json
from manpan.base.options import Spec, spec
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.core.state import OVER
from manpan.engine.game import Game
from manpan.engine.notation.entries import Entry
from manpan.engine.scenario import written_match, written_round
from manpan.engine.settings.setting import RuleSet
from manpan.engine.stepper import Stepper
from manpan.engine.view import Move, View
from manpan.games.registry import DEFAULT_GAME, find_game
from manpan.games.rulebook import changed_rules, preset_rules
from manpan.players.adviser import Adviser
from manpan.players.player import Player
from manpan.players.spec import DEFAULT_PLAYER, parse_player
from manpan.simulate.options import GAME, PRESET, RULES


class _Shared(NamedTuple):
    """The data that all matches under the same rules share. No match changes the game, the rules or the blank state."""

    game: Game
    rules: RuleSet
    blank: bytes
    """The engine's state before the first deal."""
    advisers: dict[object, Adviser]
    """The advisers of built-in strategies, which keep no state between moves."""


_MOST_ADVISERS = 64


def made_sound(game: Game, rules: RuleSet, player: Player) -> Player:
    if (adapted := player.strategy.adapted) is None or not adapted.lack(game, rules):
        return player
    from manpan.training.soundness import sound  # It is slow to import, and seldom needed.

    return sound(game, rules, player)


@lru_cache(maxsize=32)
def _under_written(game: Game, rules: bytes) -> _Shared:
    resolved = marshal.loads(rules)
    return _Shared(game, resolved, game.new_state(resolved, 0).tobytes(), {})


def _under(game: Game, rules: RuleSet) -> _Shared:
    return _under_written(game, marshal.dumps(dict(rules), 2))  # Later formats encode equal values differently.


@lru_cache(maxsize=32)
def _under_preset(game: Game, preset: str) -> _Shared:
    return _under(game, preset_rules(game, preset))


class _Round(NamedTuple):
    """A finished round. It is immutable, so the copies of a match can share it."""

    result: bytes
    nets: tuple[int, ...]
    pack: bytes
    log: bytes


class Match:
    """A match that you play one move at a time, for every seat.

    `view` shows the decision that is due, and `play` answers it. The deals are those of match number `match` in a run
    with the same seed. Without a seed, one is picked at random.

    >>> match = manpan.Match("matgo", preset="plain", seed=1, match_rounds=1)
    >>> while not match.over:
    ...     match.play(match.suggest("greedy"))
    >>> match
    <Match of matgo: over, balances [102000, 98000]>
    """

    def __init__(
        self,
        game: str = DEFAULT_GAME,
        preset: str | Path = "standard",
        rules: Mapping[str, object] | None = None,
        seed: int | None = None,
        match: int = 0,
        match_rounds: int = 100,
    ) -> None:
        definition, preset = find_game(GAME.parse(game, "game")), PRESET.parse(preset or "standard", "preset")
        named = preset in definition.presets
        shared = _under_preset(definition, preset) if named else _under(definition, preset_rules(definition, preset))
        if rules is not None and (changes := RULES.parse(rules, "rules")):
            shared = _under(definition, changed_rules(definition, changes, shared.rules))
        length = whole(match_rounds, "match_rounds", 1, limits.MATCH_ROUNDS)
        self._open(shared, _seed(seed), whole(match, "match", 0, limits.ROUNDS - 1), length)

    def _open(self, shared: _Shared, seed: int, match: int, match_rounds: int) -> None:
        self._take_up(shared, shared.blank, f"match {match}")
        self._stepper.view_fields["match_rounds"] = match_rounds
        shared.game.compiled.deal_first_round(self._stepper.memory, seed, match)
        self._stepper.look()
        self._reach_a_question()

    def _another(self, seed: int | None, match: int) -> Self:
        """Start a new match with the same rules and length."""
        other = object.__new__(type(self))
        other._open(self._shared, _seed(seed), match, self._stepper.view_fields["match_rounds"])
        other._players = self._players
        return other

    def _take_up(self, shared: _Shared, state: bytes, name: str) -> None:
        self._shared, self._name = shared, name
        self._stepper = Stepper(shared.game, shared.rules, state)
        self._start: Json = {}
        self._finished: list[_Round] = []
        self._results: list[Json] = []
        self._dice: dict[int, int] = {}
        """The state of each seat's random stream, once a suggestion has used the stream in this round."""
        self._suggested: dict[int, int] = {}
        """The stream as the last suggestion left it. It counts only once a move is played."""
        self._players: dict[object, Player] = {}
        self._advisers: dict[tuple[object, int], Adviser] = {}

    # The state of the match

    @property
    def over(self) -> bool:
        """Whether the match has ended, after its last round or because a player ran out of money.

        >>> manpan.Match("matgo", seed=1).over
        False
        """
        return not self._stepper.moves

    @property
    def seat(self) -> int | None:
        """The seat that must move, counted from 0, or None once the match is over.

        >>> match = manpan.Match("matgo", preset="plain", seed=1, match_rounds=1)
        >>> match.seat
        0
        """
        return None if self.over else self._stepper.seat

    @property
    def view(self) -> View:
        """Everything that the seat to move may know. Once the match is over, the view has no moves.

        >>> match = manpan.Match("matgo", preset="plain", seed=1, match_rounds=1)
        >>> match.view.question, match.view.hand[:3]
        ('lead', ('1g', '4a', '4r'))
        """
        return self._stepper.seen()

    @property
    def balances(self) -> list[int]:
        """Each seat's money now, in won.

        >>> manpan.Match("matgo", rules={"bankroll": 50_000}, seed=1).balances
        [50000, 50000]
        """
        return self._stepper.balances

    @property
    def rounds(self) -> list[Json]:
        """The results of the finished rounds, as `replay --json` gives them.

        >>> match = manpan.Match("matgo", preset="plain", seed=1, match_rounds=1)
        >>> while not match.over:
        ...     match.play(match.suggest("greedy"))
        >>> [(each["winner"], each["points"]) for each in match.rounds]
        [(0, 20)]
        """
        self._results += [marshal.loads(each.result) for each in self._finished[len(self._results) :]]
        return self._results.copy()

    def scenario(self) -> Json:
        """Return the play so far as a scenario, which `manpan.replay` and `manpan.advise` accept.

        >>> match = manpan.Match("matgo", preset="plain", seed=1, match_rounds=1)
        >>> match.play("play 8a")
        >>> match.scenario()["rounds"][0]["moves"]
        ['play 8a']
        """
        game, rules = self._shared[:2]
        rounds = [
            written_round(game, rules, [*map(Entry.unpack, _numbers(each.log))], _numbers(each.pack))
            for each in (self._finished if self.over else [*self._finished, self._round(b"")])
        ]
        written = written_match(game, rules, self._name, int(self._stepper.view.match_rounds), rounds)
        return deepcopy(written | ({"start": self._start} if self._start else {}))

    def __repr__(self) -> str:
        where = "over" if self.over else f"round {self._stepper.view.round_index}, seat {self.seat} to answer"
        return f"<Match of {self._shared.game.name}: {where}, balances {self.balances}>"

    # Playing

    def play(self, move: str) -> None:
        """Make a move for the seat whose turn it is. An illegal move raises InputError and changes nothing.

        >>> match = manpan.Match("matgo", preset="plain", seed=1, match_rounds=1)
        >>> match.play("play 8a")
        >>> match.seat, match.view.captured[0]
        (1, ('8g', '8a'))
        """
        stepper = self._stepper
        if not stepper.moves:
            raise InputError(
                Text(
                    "The match is over, so {move} cannot be played. Check `over` first.",
                    "매치가 끝나서 이 수를 낼 수 없습니다: {move}. 먼저 `over` 값을 확인하세요.",
                ),
                move=quoted(move),
            )
        stepper.play(move)
        if self._suggested:
            self._dice |= self._suggested
            self._suggested = {}
        if not stepper.moves:
            self._reach_a_question()

    def _round(self, result: bytes) -> _Round:
        stepper, state = self._stepper, self._stepper.fields
        pack, log = state["pack"][: state["pack_size"]], state["log"][: state["logged"]]
        nets = map(sub, stepper.balances, stepper.opening_balances)
        return _Round(result, tuple(nets), pack.tobytes(), log.tobytes())

    def _reach_a_question(self) -> None:
        """Record finished rounds and deal new ones until a seat must move or the match ends.

        A round can end at its deal, hence the loop. A strategy's failure on hearing a result is raised only at the end,
        so that the match stays playable.
        """
        stepper, failures = self._stepper, []
        while stepper.round_over:
            self._finished.append(self._round(marshal.dumps(stepper.result())))
            self._dice.clear()
            for adviser in self._advisers.values():
                try:
                    adviser.round_over()
                except InputError as failure:
                    failures.append(failure)
            if not stepper.game.compiled.deal_next_round(stepper.memory):
                _leave(self._advisers)
                break
            stepper.look()
        if failures:
            raise failures[0]

    def suggest(self, player: Spec = DEFAULT_PLAYER) -> Move:
        """Return the move that a strategy would make now, without playing it. `player` is a SPEC, function or class.

        >>> match = manpan.Match("matgo", preset="plain", seed=1, match_rounds=1)
        >>> match.suggest("greedy")
        'play 8a'
        >>> match.suggest(lambda view, rng: view.moves[-1])
        'play 12d'
        """
        stepper = self._stepper
        if self.over:
            raise InputError(
                Text(
                    "The match is over, so there is no move to suggest. Check `over` first.",
                    "매치가 끝나서 추천할 것이 없습니다. 먼저 `over` 값을 확인하세요.",
                )
            )
        seat = stepper.seat
        dice = self._dice[seat] if seat in self._dice else stepper.game.compiled.dice_of(stepper.memory, seat)
        code, dice = self._adviser(spec(player, "player"), seat).move(stepper, dice)
        self._suggested = {seat: dice}
        return stepper.moves[stepper.codes.index(code)]

    def _player(self, player: Spec) -> Player:
        if (key := _key_of(player)) not in self._players:
            game, rules = self._shared[:2]
            self._players[key] = made_sound(game, rules, parse_player(game, player, for_workers=False))
        return self._players[key]

    def _adviser(self, player: Spec, seat: int) -> Adviser:
        shared, key = self._shared.advisers, _key_of(player)
        if known := shared.get(key) or self._advisers.get((key, seat)):
            return known
        adviser = Adviser(self._player(player), self._stepper)
        if isinstance(player, str) and player.partition(":")[0] in self._shared.game.strategies:
            if len(shared) >= _MOST_ADVISERS:
                shared.clear()
            shared[player] = adviser
        else:
            if not self._advisers:
                weakref.finalize(self, _leave, self._advisers)
            self._advisers[key, seat] = adviser
        return adviser

    # Other matches from this one

    def copy(self) -> Self:
        """Return an independent copy with the same hidden cards. `suggest` builds a strategy class anew for the copy.

        >>> match = manpan.Match("matgo", preset="plain", seed=1, match_rounds=1)
        >>> trial = match.copy()
        >>> trial.play("play 8a")
        >>> match.seat, trial.seat
        (0, 1)
        """
        other = object.__new__(type(self))
        other._take_up(self._shared, self._stepper.memory.tobytes(), self._name)
        other._start, other._finished, other._players = self._start, self._finished.copy(), self._players.copy()
        other._dice, other._suggested = self._dice.copy(), self._suggested
        return other

    __copy__ = copy

    def resample(self, seed: int | None = None) -> Self:
        """Return a copy in which every card that the seat to move cannot see is dealt afresh, in later rounds too.

        A search can play such copies out without learning the real hidden cards.

        >>> match = manpan.Match("matgo", preset="plain", seed=1, match_rounds=1)
        >>> match.resample(seed=2).view.hand == match.view.hand
        True
        """
        other = self.copy()
        other._redeal(self.view, seed)
        return other

    @classmethod
    def from_view(cls, view: View, seed: int | None = None) -> Self:
        """Build a match that agrees with a view, dealing the unseen cards at random. It starts at the view's round.

        This is `resample` for use inside a strategy, which receives a view but no match.

        >>> view = manpan.Match("matgo", seed=1).view
        >>> manpan.Match.from_view(view, seed=2).view.moves == view.moves
        True
        """
        if not isinstance(view, View):
            raise InputError(
                Text(
                    "from_view needs the View that a Python strategy gets, not {view}.",
                    "from_view에는 파이썬 전략이 받는 View가 필요합니다. 받은 값: {view}.",
                ),
                view=quoted(view),
            )
        match, shared = object.__new__(cls), _under(view._game, view._rules)
        match._take_up(shared, shared.blank, "from a view")
        match._redeal(view, seed)
        match._start = match._stepper.start()
        return match

    def _redeal(self, view: View, seed: int | None) -> None:
        if view._record["question"] == OVER:
            raise InputError(
                Text(
                    "The match is over, so there is nothing left to deal. Check `over` first.",
                    "매치가 끝나서 더 돌릴 패가 없습니다. 먼저 `over` 값을 확인하세요.",
                )
            )
        self._stepper.redeal(view._data, _seed(seed))
        self._dice, self._suggested = {}, {}

    def __getstate__(self) -> tuple[Any, ...]:
        kept = self._start, self._finished, self._dice, self._suggested
        return *self._shared[:2], self._stepper.memory.tobytes(), self._name, kept

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        game, rules, state, name, kept = pickled
        self._take_up(_under(game, rules), state, name)
        self._start, self._finished, self._dice, self._suggested = kept


def _key_of(player: Spec) -> object:
    return player if isinstance(player, Hashable) else id(player)


def _seed(seed: int | None) -> int:
    return secrets.randbelow(limits.SEED) if seed is None else whole(seed, "seed", 0, limits.SEED)


def _numbers(data: bytes) -> list[int]:
    return memoryview(data).cast("q").tolist()


def _leave(advisers: dict[tuple[object, int], Adviser]) -> None:
    while advisers:
        advisers.popitem()[1].leave()
