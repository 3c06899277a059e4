"""The dialogue behind `play`, in which a person plays a match at a terminal."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from manpan.api.match import Match
from manpan.base import limits
from manpan.base.disk import json_bytes, trouble_with, write_whole
from manpan.base.errors import InputError, Interrupted, quoted
from manpan.base.options import Spec
from manpan.base.progress import showing
from manpan.base.text import Text, command_line
from manpan.engine.game import EXPERT
from manpan.engine.notation.entries import SEAT
from manpan.engine.settings.parameters import ENDGAME
from manpan.engine.stepper import Stepper
from manpan.players.spec import parse_player
from manpan.replays import story
from manpan.replays.scenario import played_through
from manpan.report.names import rules_in_words
from manpan.report.result import Result
from manpan.store.claim import check_unused, new_folder

Tell = Callable[[Iterable[object]], None]

_FILE = "scenario.json"
_HINT, _QUIT = ("hint", "h", "?", "힌트", "ㅎ"), ("quit", "q", "exit", "그만", "종료")
_HOW = Text(
    "Answer with a move's number or name, or a card. Also: hint, quit.",
    "수의 번호나 이름, 또는 패를 입력하세요. 그 밖에: 힌트, 그만.",
)


def _opponents(match: Match, players: Sequence[Spec], seat: int) -> dict[int, Spec]:
    """Assign the given players to the seats other than the user's."""
    others = [each for each in range(len(match.balances)) if each != seat]
    if len(players) not in (1, len(others)):
        raise InputError(
            Text(
                "{n} players were given for the {others} other seats. Give --player once, or once for each of them.",
                "나머지 자리는 {others}개인데 플레이어를 {n}명 주었습니다. --player 옵션을 한 번만 주거나 "
                "자리마다 주세요.",
            ),
            n=len(players),
            others=len(others),
        )
    return {each: players[place % len(players)] for place, each in enumerate(others)}


def _new_file(out: Path | None, game: str) -> Path:
    named = out is not None and out.suffix.lower() in (".json", ".jsonl")
    if out:
        check_unused(out)
    try:
        file = out if out and named else (out or new_folder(f"play-{game}")) / _FILE
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(trouble_with(error, out or Path("runs"))) from None
    return file


def _meant(typed: str, position: Stepper) -> str:
    """Return the move that the user meant: by its number, by its name, or by a card that only one legal move uses."""
    moves = position.moves
    if len(typed) > limits.NAME_CHARACTERS:
        raise InputError(
            Text("A move has at most {most} characters.", "수는 {most}자까지 적을 수 있습니다."),
            most=limits.NAME_CHARACTERS,
        )
    if typed.isdecimal():
        if not 1 <= int(typed) <= len(moves):
            raise InputError(Text("The moves run from 1 to {n}.", "번호는 1부터 {n}까지입니다."), n=len(moves))
        return moves[int(typed) - 1]
    fitting = []
    for kind in dict.fromkeys(move.kind for move in moves):
        with contextlib.suppress(InputError):
            fitting.append(position.legal(f"{kind} {typed}"))
    if len(fitting) > 1:
        raise InputError(
            Text("{typed} could be: {moves}. Say which.", "{typed}: 어느 쪽인지 골라 주세요. {moves}."),
            typed=quoted(typed),
            moves=", ".join(position.game.said(position.spell(code)) for code in fitting),
        )
    verb, *_ = position.game.in_english(typed).lower().replace(",", " ").split() or [""]
    if not fitting and verb not in position.game.names["answer"][1:]:
        none = Text("{typed} is not among your moves. {how}", "지금 할 수 있는 수가 아닙니다: {typed}. {how}")
        raise InputError(none, typed=quoted(typed), how=_HOW)
    return position.spell(fitting[0] if fitting else position.legal(typed))


class TerminalMatch:
    def __init__(self, match: Match, players: Sequence[Spec], seat: int, tell: Tell) -> None:
        self._match, self._seat, self._tell = match, seat, tell
        self._game = match._stepper.game
        self._kept = match.copy()
        """The match as it stood after the last whole move. This copy is saved, since Ctrl-C can interrupt a move."""
        self._opponents = _opponents(match, players, seat)
        labels = {
            each: parse_player(self._game, spec, for_workers=False).label for each, spec in self._opponents.items()
        }
        self._names = {**labels, seat: Text("you", "나")()}

    def play(self, out: Path | None, seed: int) -> Result:
        file = _new_file(out, self._game.name)
        saved = Text(
            "The match is saved. To see it again:\n  {command}", "매치를 저장했습니다. 다시 보는 명령:\n  {command}"
        )
        saved = saved.filled(command=command_line("replay", file, "--html", file.with_suffix(".html")))
        seats = ", ".join(f"{SEAT(seat=seat)}: {name}" for seat, name in sorted(self._names.items()))
        rules = rules_in_words(self._game, self._match._stepper.rules)
        self._save(file)
        try:
            self._tell([f"{self._game.title} · {rules} · {Text('seed {seed}', '시드 {seed}')(seed=seed)}", seats, _HOW])
            with contextlib.suppress(EOFError), showing(True):  # Compiling or adapting makes the user wait.
                self._play(file)
        except KeyboardInterrupt:
            raise Interrupted(saved) from None
        except InputError as error:
            error._say_last(saved)
            raise
        finally:
            self._save(file)
        match = self._kept
        data = {"kind": "play", "file": str(file), "seed": seed, "seat": self._seat, "over": match.over}
        net = sum(each.nets[self._seat] for each in match._finished)
        result = Text("Rounds finished: {n:,}. Your net: {net:+,} won.", "끝낸 판: {n:,}판. 내 손익: {net:+,}원.")
        findings = [result(n=len(match.rounds), net=net), str(saved)]
        return Result({**data, "balances": match.balances, "rounds": match.rounds}, findings)

    def _save(self, file: Path) -> None:
        try:
            write_whole(file, json_bytes(self._kept.scenario()))
        except OSError as error:
            raise InputError(trouble_with(error, file)) from None

    def _play(self, file: Path) -> None:
        match, told = self._match, 0
        while True:
            for index in range(told, len(match.rounds)):  # These rounds ended at the deal.
                self._tell(played_through(match.scenario(), True, index)[0].story)
            if match.over:
                return
            told = len(match.rounds) + 1
            self._tell(story.heading(match._stepper))
            self._play_round()
            self._save(file)

    def _play_round(self) -> None:
        match, over = self._match, False
        while not over:
            before = match._stepper.copy()
            own = before.seat == self._seat
            move = self._asked(before) if own else match.suggest(self._opponents[before.seat])
            after = before.copy()  # The match itself may go straight on to the next deal.
            after.play(move)
            try:
                match.play(move)
            except InputError:  # A strategy failed on hearing the result, but the move stands.
                self._kept = match.copy()
                raise
            self._kept, over = match.copy(), after.round_over
            self._tell([*story.move(before, after, secrets=own), *(story.ending(after) if over else ())])

    def _asked(self, position: Stepper) -> str:
        numbered = (f"[{number}] {self._game.said(move)}" for number, move in enumerate(position.moves, 1))
        self._tell(["", *position.scene(False).lines(), "  ".join(numbered)])
        while True:
            typed = _read_line()
            if typed.lower() in _QUIT:
                raise EOFError
            if typed.lower() in _HINT:
                flips = self._game.longest_endgame
                move = self._match.suggest(f"{EXPERT}:{ENDGAME}={flips}" if flips else EXPERT)
                hint = Text("expert would choose [{number}] {move}", "expert의 선택: [{number}] {move}")
                self._tell([hint(number=position.moves.index(move) + 1, move=self._game.said(move))])
                continue
            try:
                return _meant(typed, position)
            except InputError as error:
                self._tell([error if typed else _HOW])


def _read_line() -> str:
    if sys.stdin is None:
        raise EOFError
    if hasattr(signal, "siginterrupt"):  # Under Polars' signal handler, Ctrl-C would wait for the next line.
        signal.siginterrupt(signal.SIGINT, True)
    if sys.stdin.isatty():
        print("> ", end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline(limits.ANSWER_BYTES)):
        raise EOFError
    return line.strip("\ufeff \t\r\n")
