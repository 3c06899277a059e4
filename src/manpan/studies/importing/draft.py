"""Writing a first description from a log's files alone, for the user to correct."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from manpan.base.disk import trouble_with
from manpan.base.errors import InputError
from manpan.base.names import squeezed
from manpan.base.text import Text, command_line
from manpan.engine.core.state import MOST_SEATS
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet
from manpan.games.registry import DEFAULT_GAME, GAMES, find_game
from manpan.report.result import Result
from manpan.studies.importing.cells import BLANKS
from manpan.studies.importing.columns import EVENT_COLUMNS, KOREAN, PLAYER, korean_of, of_seats, spellings
from manpan.studies.importing.sheets import sheets_of

_LIKELY = {
    "match": "room, room_id, room_no, match_id, session, session_id, table, table_id, 세션, 테이블",
    "round": "round_id, round_no, game, game_id, game_no, hand, hand_id, hand_no, 게임 번호, 회차",
    "time": "timestamp, ts, date, datetime, created_at, started_at, played_at, 날짜, 시작 시각, 종료 시각",
    "outcome": "result, end_type, ending, 종료 사유",
    "points": "point, 최종 점수",
    PLAYER: "user, uid, user_id, account, nickname, 사용자, 아이디, 닉네임",
    "net": "profit, delta, gain, 증감, 획득",
    "balance": "bal, chips, 보유 머니, 소지금",
    "seq": "sequence, no, idx, 순번",
    "seat": "pos, position, seat_no, 위치, 좌석",
    "event": "type, action, kind, event_type, 종류, 행동",
    "card": "card_id, card_no, 패 번호, 카드 번호",
}
"""Headings that services often use. They are only guesses, so a draft writes them out."""
_CHUNKS, _MOST_WORDS, _LEAST_CARDS = 4, 60, 40


class _Found(NamedTuple):
    path: Path
    words: dict[str, list[str]]
    """For each heading, its distinct words, up to one more than _MOST_WORDS."""
    rows: int


def _likely(name: str) -> set[str]:
    return {*map(squeezed, f"{name}, {KOREAN.get(name, name)}, {_LIKELY.get(name, name)}".split(", "))}


def _look_at(path: Path) -> Iterator[_Found]:
    known = {each for name in (*KOREAN, *_LIKELY) for each in _likely(name)}
    for sheet in sheets_of(path, lambda heading: squeezed(heading).rstrip("0123456789") in known):
        places = {heading: place for place, heading in enumerate(sheet.headings) if heading}
        words, rows = {heading: dict[str, None]() for heading in places}, 0
        for chunk in islice(sheet.chunks(places), _CHUNKS if places else 0):
            rows += len(chunk.rows)
            for heading, cells in chunk.columns.items():
                used = chunk.of_rows(heading, cells.words).drop_nulls().unique(maintain_order=True)
                words[heading] |= dict.fromkeys(used.head(_MOST_WORDS + 1))
        yield _Found(path, {heading: [*each][: _MOST_WORDS + 1] for heading, each in words.items()}, rows)


def _numbered(headings: Iterable[str], stems: set[str]) -> list[str]:
    """The headings that are one of the stems and a number, such as 손익1 and 손익2, in order of the number."""
    own = {h: re.search(r"\d+", h) for h in headings if re.sub(r"p?\d+", "", squeezed(h), count=1) in stems}
    return sorted((h for h in own if own[h]), key=lambda h: int(re.findall(r"\d+", h)[0]))


def _game_for(found: Mapping[str, list[_Found]], typed: str | None) -> tuple[Game, dict[str, int]]:
    """Choose the game whose words and seats fit the files best, and any setting that gives it that many seats."""
    columns = [column for own in found.values() for each in own for column in each.words.items()]
    seated = [len({*words} - {"-1"}) for heading, words in columns if squeezed(heading) in _likely("seat")]
    numbered = (len(_numbered(found["rounds"][0].words, _likely(name))) for name in (PLAYER, "net", "balance"))
    seats, words = max(numbered) or max(seated, default=0), {word for _, own in columns for word in own}

    def fit(game: Game) -> tuple[int, bool, bool]:
        known = words & {*game.pack.names, *game.names["event"], *game.names["outcome"]}
        return len(known), seats in (0, game.seats(game.rules.defaults())), seats > 3 and "players" in game.rules.fields

    game = find_game(typed) if typed else max(map(find_game, (DEFAULT_GAME, *GAMES)), key=fit)
    resized = 1 < seats <= MOST_SEATS and "players" in game.rules.fields and not fit(game)[1]
    return game, {"players": seats} if resized else {}


def _kind(words: Sequence[str]) -> str:
    """Guess from its distinct words whether a column holds cards or events."""
    if len(words) < _LEAST_CARDS:
        return "event" if words[3:] and not "".join(words).isdecimal() else ""
    return "card" if len(words) <= _MOST_WORDS else ""


def _guessed(game: Game, rules: RuleSet, table: str, found: _Found) -> dict[str, str]:
    """Guess which heading is which of our columns."""
    columns = dict[str, str]()
    for family in of_seats(game, rules) if table == "rounds" else ():
        own = _numbered(found.words, _likely(family) | {*map(squeezed, korean_of(game, family))})
        columns |= {f"{family}_{seat}": each for seat, each in enumerate(own) if len(own) == game.seats(rules)}
    for name in spellings(game, rules)[table]:
        free = (each for each in found.words if each not in columns.values() and squeezed(each) in _likely(name))
        if name not in columns and (heading := next(free, None)):
            columns[name] = heading
    for name in (name for name in ("card", "event") if table == "events" and name not in columns):
        free = (each for each, words in found.words.items() if each not in columns.values() and _kind(words) == name)
        if heading := next(free, None):
            columns[name] = heading
    return columns


def _quoted(text: object) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _entries(words: Iterable[str], ours: Sequence[str]) -> list[str]:
    """An entry for each word that is not exactly one of ours. It is left to be filled in, unless it is nearly ours."""
    alike, own = {squeezed(each): each for each in ours}, (each for each in words if each.lower() not in BLANKS)
    return [f"{_quoted(word)} = {_quoted(alike.get(squeezed(word), ''))}" for word in own if word not in ours]


def _is_a_card(game: Game, word: str) -> bool:
    try:
        return word.lower() in BLANKS or bool(game.notation.CARDS.one(word))
    except InputError:
        return False


def _lines(found: Mapping[str, list[_Found]], folder: Path, game: Game, resized: Mapping[str, int]) -> Iterator[object]:
    rules = {**game.rules.defaults(), **resized}
    guessed = {table: _guessed(game, rules, table, each[0]) for table, each in found.items() if each}

    def words(table: str, name: str) -> list[str]:
        heading = guessed.get(table, {}).get(name, "")
        return [*dict.fromkeys(word for each in found[table] for word in each.words.get(heading, ()))]

    yield Text(
        '# A first description of the log. Check each guess, and fill in each "".',
        '# 로그 설명의 초안입니다. 추측한 것을 확인하고 빈 ""를 채우세요.',
    )
    yield from (f"game = {_quoted(game.name)}", 'preset = "standard"')
    yield "ignore = []  " + Text("# Events to pass over, such as chat.", "# 채팅처럼 건너뛸 이벤트.")()
    yield "keep = []  " + Text("# More headings to keep for `ask`.", "# `ask`에서 쓰려고 남길 열.")()
    numbers = {*words("rounds", "dealer"), *words("rounds", "winner"), *words("events", "seat")}
    yield from ["first_seat = 1"] * ("0" not in numbers and str(game.seats(rules)) in numbers)
    yield "\n[rules]"
    yield Text(
        "# Where the service differs from the preset. `manpan rules` lists the settings.",
        "# 프리셋과 다른 서비스의 규칙. 설정은 `manpan rules`로 봅니다.",
    )
    yield from (f"{name} = {value}" for name, value in resized.items())
    yield "\n[files]"
    for table, each in found.items():
        paths = [*dict.fromkeys(Path(os.path.relpath(one.path, folder)).as_posix() for one in each)]
        yield from [f"{table} = {_quoted(paths if paths[1:] else paths[0])}"] if paths else []
    yield "\n[columns]"
    yield Text("# Our name = their heading. Seats count from 0.", "# manpan의 이름 = 파일의 제목. 자리는 0부터 셉니다.")
    for name in dict.fromkeys(name for columns in guessed.values() for name in columns):
        own = [*dict.fromkeys(columns[name] for columns in guessed.values() if name in columns)]
        yield f"{_quoted(name)} = {_quoted(own if own[1:] else own[0])}"
    for table, columns in guessed.items():
        yield from (f"# ? = {_quoted(each)}" for each in found[table][0].words if each not in columns.values())
    for table, name in (("rounds", "outcome"), ("rounds", "mission"), ("events", "event")):
        if name in game.names and (entries := _entries(words(table, name), game.names[name])):
            yield from (f"\n[values.{name}]", f"# {', '.join(game.names[name])}", *entries)
    if cards := sorted((w for w in words("events", "card") if not _is_a_card(game, w)), key=lambda w: (len(w), w)):
        yield from ("\n[cards]", f"# {' '.join(game.pack.names)}", *_entries(cards, ()))


def draft(paths: Sequence[Path], out: Path, typed: str | None) -> Result:
    sheets = [each for path in paths for each in _look_at(path) if each.rows]
    are_events = [all(_likely(name) & {*map(squeezed, each.words)} for name in EVENT_COLUMNS[1:]) for each in sheets]
    if not any(are_events) and len({tuple(each.words) for each in sheets}) == 2:  # The longer is then the events.
        longest = max(sheets, key=lambda each: each.rows)
        are_events = [[*each.words] == [*longest.words] for each in sheets]
    found = {
        table: [each for each, is_events in zip(sheets, are_events, strict=True) if is_events == (table == "events")]
        for table in ("rounds", "events")
    }
    if not found["rounds"]:
        raise InputError(
            Text(
                "None of these files has a row for each round. Give the file of results too.",
                "판마다 한 행씩 적힌 파일이 없습니다. 결과 파일도 함께 주세요.",
            )
        )
    game, resized = _game_for(found, typed)
    text = "".join(f"{line}\n" for line in _lines(found, out.parent, game, resized))
    try:
        with out.open("x", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(
            Text(
                "{out} already exists. Import with it, or give --out another name for a new description.",
                "{out} 파일이 이미 있습니다. 그 파일로 가져오거나, --out 옵션에 새 설명 파일의 이름을 주세요.",
            ),
            out=out,
        ) from None
    except OSError as error:
        raise InputError(trouble_with(error, out)) from None
    wrote = Text(
        "Wrote a first description to {out}, for {game}. (--game chooses another game.) Check its guesses, fill in its "
        "blanks and your rules, and then run: {command}",
        "{game} 로그로 보고 설명의 초안을 {out} 파일에 썼습니다(다른 게임이면 --game 옵션을 주세요). 추측을 확인하고 "
        "빈칸과 규칙을 채운 뒤 실행하세요: {command}",
    )(out=out, game=game.title, command=command_line("import", out))
    return Result({"kind": "description", "game": game.name, "file": str(out)}, [wrote])
