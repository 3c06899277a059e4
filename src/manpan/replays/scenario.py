"""Reading and playing scenarios, which are matches with their packs and moves written out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from manpan.base import limits
from manpan.base.errors import InputError, unknown
from manpan.base.files import Json, json_values, read_text
from manpan.base.models import Model, located
from manpan.base.text import Text
from manpan.base.values import fold_keys, whole
from manpan.engine.settings.bonuses import STREAKS
from manpan.engine.settings.stakes import MOST_WON
from manpan.engine.stepper import Stepper
from manpan.games.registry import DEFAULT_GAME, find_game
from manpan.games.rulebook import changed_rules
from manpan.replays import story


class _Scenario(Model):
    name: object = None
    game: str = DEFAULT_GAME
    rules: dict[str, object] = {}
    match_rounds: object = None
    start: dict[str, object] = {}
    rounds: list[dict[str, object]]
    expect: object = None


class _Restart(Model):
    """The keys with which a round sets aside what the rounds before it left, as the rounds of a service's log do."""

    match_rounds: object = None
    start: dict[str, object] = {}


class _Round(Model):
    deck: list[str] | str
    moves: list[str] = []


@dataclass
class Replay:
    """The outcome of one scenario or stored match, which `manpan.replay` played as far as its moves go.

    >>> match = manpan.Match("matgo", preset="plain", seed=1)
    >>> match.play("play 8a")
    >>> (replay,) = manpan.replay(match.scenario())
    >>> replay.rounds, replay.next["seat"], replay.error
    ([], 1, None)
    """

    name: str | None
    rounds: list[Json] = field(default_factory=list)
    """The finished rounds."""
    next: Json | None = None
    """The question at which the moves ran out."""
    error: str | None = None
    story: list[str] = field(default_factory=list)
    """The play in words, if that was asked for."""

    def to_json(self) -> Json:
        if self.error is not None:
            return {"name": self.name, "error": self.error}
        return {"name": self.name, "rounds": self.rounds, "next": self.next}


Watch = Callable[[str | None, list[story.Step]], None]
"""A callback that gets the scenario's name and the steps of each round that is told in words."""


def played_through(
    data: object, told: bool = False, only: int | None = None, watch: Watch | None = None
) -> tuple[Replay, Stepper]:
    """Play a scenario, and return its result and the match at the point where the moves run out.

    If `only` is given, no other round is told in words or listed in the result.
    """
    if isinstance(data, InputError):
        raise data
    scenario, result = _Scenario.read(data), Replay(name_of(data))
    if not scenario.rounds and only is None:
        raise InputError(
            Text(
                "A scenario needs at least one round. Add one with its deck and moves.",
                "시나리오에는 판이 하나 이상 있어야 합니다. deck과 moves를 적은 판을 넣으세요.",
            )
        )
    match, going = _opened(scenario), True
    for written in map(fold_keys, scenario.rounds):
        if ("start" in written or "match_rounds" in written) and result.next is None:
            restart = _Restart.read({key: written.pop(key) for key in _Restart.model_fields if key in written})
            _start(match, restart.start, restart.match_rounds or match.view.match_rounds)
            going, match.state.refill[:] = True, 0
        with located(story.round_title(match.view.round_index + (result.next is not None))):
            if not going:
                why = (
                    Text("the one before is unfinished", "앞 판이 끝나지 않았는데")
                    if result.next
                    else Text("the match has ended", "매치가 끝났는데")
                )
                raise InputError(
                    Text("This round is listed although {why}. Remove it.", "{why} 이 판이 적혀 있습니다. 빼세요."),
                    why=why,
                )
            wanted = only in (None, match.view.round_index)
            steps = _play_round(match, written, told and wanted)
        result.story += [line for step in steps for line in step.lines]
        if watch and steps:
            watch(result.name, steps)
        if not match.round_over:
            result.next = {"seat": match.seat, "moves": match.moves}
        elif wanted:
            result.rounds.append(match.result())
        going = match.round_over and match.close_round()
    if only is not None and not result.rounds and (result.next is None or only != match.view.round_index):
        raise InputError(
            Text(
                "This match has no round {n}. Rounds count from 0.",
                "이 매치에는 {n}번 판이 없습니다. 판은 0부터 셉니다.",
            ),
            n=only,
        )
    return result, match


def _opened(scenario: _Scenario) -> Stepper:
    game = find_game(scenario.game)
    match = Stepper.opened(game, changed_rules(game, scenario.rules), 0)
    _start(match, scenario.start, scenario.match_rounds, max(len(scenario.rounds), 1))
    return match


def _start(match: Stepper, start: Mapping[str, object], match_rounds: object, listed: int = 1) -> None:
    view, seats = match.view, int(match.view.seats)
    ranges = {"round": (0, limits.MATCH_ROUNDS - 1), "dealer": (0, seats - 1), **match.game.carried}
    by_seat = {
        "balances": ("balance", 1, max(seats * MOST_WON * (1 + match.rules["refills"]), 2 * limits.LOGGED_WON)),
        "refills_used": ("refills_used", 0, match.rules["refills"]),
        **{name: (name, 0, limits.MATCH_ROUNDS) for name in STREAKS},
    }
    for key, value in fold_keys(start).items():
        if key in ranges:
            view["round_index" if key == "round" else key] = whole(value, f"start.{key}", *ranges[key])
        elif key not in by_seat:
            raise unknown(Text("key in start", "start 키"), key, [*ranges, *by_seat])
        elif isinstance(value, list) and len(value) == seats:
            field, low, high = by_seat[key]
            name = Text("Each of start.{key}", "start.{key}의 각").filled(key=key)
            view[field][:seats] = [whole(each, name, low, high) for each in value]
        else:
            raise InputError(
                Text(
                    "start.{key} must be a list of {seats} numbers, one for each seat.",
                    "start.{key} 값은 자리마다 하나씩 숫자 {seats}개의 목록이어야 합니다.",
                ),
                key=key,
                seats=seats,
            )
    stated = view.round_index + listed if match_rounds is None else match_rounds
    view.match_rounds = whole(stated, "match_rounds", int(view.round_index) + 1, limits.MATCH_ROUNDS)


def _play_round(match: Stepper, written: Mapping[str, object], told: bool) -> list[story.Step]:
    """Play one round of a scenario. Return its steps if it is to be told in words, and otherwise an empty list."""
    notation = match.game.notation
    for key in written.keys() - {*_Round.model_fields, *notation.ROUND_KEYS}:
        raise unknown(Text("key", "키"), key, [*_Round.model_fields, *notation.ROUND_KEYS])
    listed = _Round.read({key: value for key, value in written.items() if key not in notation.ROUND_KEYS})
    match.deal(notation.CARDS.in_order(listed.deck), written)
    steps = [story.Step(story.opening(match), match.copy())] if told else []
    for number, text in enumerate(listed.moves, 1):
        with located(Text("move {n}", "{n}번째 수").filled(n=number)):
            match.play(text)
        if told:
            steps.append(story.Step(story.move(steps[-1].after, match), match.copy()))
    if told:
        steps[-1].lines.extend(story.ending(match))
    return steps


def read_scenarios(path: Path) -> list[object]:
    """Read a file that holds one JSON object, a list of objects, or JSON Lines."""
    values = list(json_values(read_text(path, limits.SCENARIO_FILE_BYTES), path))
    scenarios = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    if not scenarios:
        raise InputError(
            Text(
                "{path} holds no scenario. Write one JSON object, or one on each line.",
                "{path} 파일에 시나리오가 없습니다. JSON 객체를 하나 적거나, 한 줄에 하나씩 적으세요.",
            ),
            path=path,
        )
    return scenarios


def name_of(data: object) -> str | None:
    names = [value for key, value in data.items() if str(key).lower() == "name"] if isinstance(data, Mapping) else []
    return str(names[0]) if names and names[0] is not None else None


def play_scenario(data: object, told: bool = False, only: int | None = None, watch: Watch | None = None) -> Replay:
    """Play a scenario. If the scenario is invalid, the reason is returned as the result's `error`."""
    try:
        return played_through(data, told, only, watch)[0]
    except InputError as error:
        return Replay(name_of(data), error=str(error))
