"""The options that are shared by the jobs that play matches."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, TypedDict

from manpan.base import limits, values
from manpan.base.errors import InputError, quoted
from manpan.base.options import Option, Shape, count, each, line, path, spec, switch, table, text, texts, word, words
from manpan.base.text import OR, Text, joined
from manpan.games.registry import DEFAULT_GAME, GAMES


def _all_or_none(value: object) -> object:
    typed = values.folded(value) if isinstance(value, str) else value
    return "all" if typed in ("모두", "전부") else "none" if typed == "없음" else typed


def _events(value: object, name: str) -> int | str:
    typed = _all_or_none(value)
    if typed in ("all", "none"):
        return "all" if typed == "all" else 0
    return values.whole(
        value, Text("events, unless it is all or none,", "all이나 none이 아닌 events"), 0, limits.ROUNDS
    )


def _tables(value: object, name: str) -> bool:
    typed = _all_or_none(value)
    if typed not in ("all", "none"):
        raise InputError(
            Text(
                "{name} must be all or none, not {value}.", "{name} 값은 all 또는 none이어야 합니다. 받은 값: {value}."
            ),
            name=name,
            value=quoted(value),
        )
    return typed == "all"


def _half_widths(value: object, name: str) -> list[tuple[str, object]]:
    """Split --precision into pairs of a figure's name and its half-width, both as typed.

    The pairs can be checked only once the game and its rules are known.
    """
    if isinstance(value, Mapping):
        return list(table(value, name).items())
    typed = texts(value, name)
    if list(map(values.folded, typed)) == ["none"]:
        return []
    for pair in typed:
        if not all(part.strip() for part in pair.rpartition("=")):
            raise InputError(
                Text(
                    "{pair} is not NAME=HALF_WIDTH. Write one like --precision go_rate=0.002.",
                    "NAME=HALF_WIDTH 꼴이 아닙니다: {pair}. --precision go_rate=0.002처럼 적으세요.",
                ),
                pair=quoted(pair),
            )
    return [pair.rpartition("=")[::2] for pair in typed]


def _bankrolls(value: object, name: str) -> list[int]:
    from manpan.engine.settings.setting import WON
    from manpan.engine.settings.stakes import MOST_WON

    listed = values.split_list(value, f"--bankrolls {value}", MOST_WON) if isinstance(value, str) else value
    if not isinstance(listed, list | tuple):
        raise InputError(
            Text(
                "{name} must list an amount for each player, as in 50000,200000, not {value}.",
                "{name} 값에는 50000,200000처럼 플레이어마다 금액을 하나씩 적어야 합니다. 받은 값: {value}.",
            ),
            name=name,
            value=quoted(value),
        )
    return [
        values.whole(each, Text("Each of {name}", "{name}의 각").filled(name=name), 1, MOST_WON, WON) for each in listed
    ]


CONFIG = word(
    "config",
    "FILE",
    Text(
        "A TOML file of the same settings; flags override it.", "같은 설정을 적은 TOML 파일. 명령줄 옵션이 우선합니다."
    ),
)
GAME = Option(
    "game",
    text,
    "GAME",
    Text("{default} (the default) or {others}.", "{default}(기본값) 또는 {others}.").filled(
        default=DEFAULT_GAME, others=joined((name for name in GAMES if name != DEFAULT_GAME), OR)
    ),
    korean=("게임",),
)
PRESET = Option(
    "preset",
    path,
    "NAME|FILE",
    Text(
        "A preset from `manpan rules`, or a TOML file of rules.",
        "`manpan rules`에 나오는 프리셋, 또는 규칙을 적은 TOML 파일.",
    ),
    korean=("프리셋",),
)
RULES = Option(
    "rules",
    table,
    "KEY=VALUE",
    Text("Change one setting. Repeatable.", "설정 하나를 바꿉니다. 여러 번 줄 수 있습니다."),
    Shape.PAIRS,
    "--rule",
    korean=("규칙",),
)
ROUNDS = count(
    "rounds", "N", Text("Play N matches of one round each.", "한 판짜리 매치를 N번 칩니다."), 1, limits.ROUNDS
)
MATCHES = count("matches", "N", Text("Play N matches.", "매치를 N번 칩니다."), 1, limits.ROUNDS)
MATCH_ROUNDS = count(
    "match_rounds", "K", Text("Rounds in a match (100).", "매치 하나의 판 수 (100)."), 1, limits.MATCH_ROUNDS
)
SEED = replace(
    count(
        "seed", "S", Text("Picked and printed if left out.", "시드. 빼면 임의로 골라서 알려 줍니다."), 0, limits.SEED
    ),
    korean=("시드",),
)
JOBS = count(
    "jobs",
    "J",
    Text("Workers (every core that this process may use).", "워커 수 (이 프로세스가 쓸 수 있는 모든 코어)."),
    1,
    limits.JOBS,
)
SCHEDULER = word(
    "scheduler", "ADDRESS", Text("Play on a dask.distributed cluster.", "dask.distributed 클러스터에서 칩니다.")
)
MOVE_SECONDS = Option(
    "move_seconds",
    partial(values.real, low=0.01, high=limits.MOVE_SECONDS),
    "SECONDS",
    Text(
        "How long an exec: program may take over an answer (10).",
        "exec: 프로그램이 답 하나에 쓸 수 있는 시간(초) (10).",
    ),
)
OUT = Option(
    "out", path, "DIR", Text("The folder to write (a new one under runs/).", "저장할 폴더 (runs/ 아래의 새 폴더).")
)
TITLE = Option("title", line, "TEXT", Text("The title of the report.", "보고서의 제목."), korean=("제목",))
LANG = word(
    "lang",
    "en|ko",
    Text("The language of results, reports, help and errors.", "결과, 보고서, 도움말, 오류 메시지의 언어."),
)
PROGRESS = switch("progress")
PLAYERS = Option(
    "players",
    partial(each, spec),
    "SPEC",
    Text(
        "NAME[:KEY=VALUE,...], FILE.toml, FILE.py:NAME or exec:COMMAND; once for all seats, or once for each (expert). "
        "To name the player, put LABEL= in front.",
        "NAME[:KEY=VALUE,...], FILE.toml, FILE.py:NAME, exec:COMMAND 가운데 하나. 한 번 주면 모든 자리에 앉고, "
        "자리마다 한 번씩 줄 수도 있습니다 (expert). 앞에 '이름='을 붙이면 그 이름으로 부릅니다.",
    ),
    Shape.WORDS,
    "--player",
)
BANKROLLS = Option(
    "bankrolls",
    _bankrolls,
    "A,B,...",
    Text(
        "An opening balance for each player, in their order.", "플레이어마다의 처음 밑천. 플레이어 순서대로 적습니다."
    ),
)
EVENTS = Option(
    "events",
    _events,
    "all|none|N",
    Text(
        "Log events for all matches, none, or the first N.",
        "이벤트를 기록할 매치: 모두(all), 없음(none), 또는 처음 N번.",
    ),
)
TABLES_KEPT = Option(
    "tables",
    _tables,
    "all|none",
    Text(
        "With none, keep only the summaries, which the report needs (all).",
        "none이면 보고서에 필요한 요약만 남깁니다 (all).",
    ),
)
PRECISION = Option(
    "precision",
    _half_widths,
    "NAME=HALF_WIDTH",
    Text(
        "Play until this figure's interval is that narrow; the size is the cap. Repeatable.",
        "이 지표의 신뢰구간이 이만큼 좁아질 때까지 칩니다. 매치 수는 상한이 됩니다. 여러 번 줄 수 있습니다.",
    ),
    Shape.WORDS,
)
FIXED_SEATS = switch(
    "fixed_seats",
    Text("Do not move mixed players round with each match.", "서로 다른 플레이어의 자리를 매치마다 돌리지 않습니다."),
)
NO_REPORT = switch(
    "no_report",
    Text("Print the headline figures, but write no report.", "주요 지표만 출력하고 보고서는 쓰지 않습니다."),
)
RESUME = switch(
    "resume",
    Text(
        "Finish, repair or extend the folder given by --out.",
        "--out 폴더의 실행을 마저 끝내거나, 복구하거나, 늘립니다.",
    ),
)
RUN_CODE = switch(
    "run_code",
    Text(
        "Allow running the strategies and programs that the folder names.",
        "폴더에 적힌 전략과 프로그램을 실행하도록 허용합니다.",
    ),
)
VARY = Option(
    "vary",
    table,
    "KEY=V1,V2,...",
    Text(
        "Try these values of one setting. Repeatable.", "설정 하나를 이 값들로 바꾸어 봅니다. 여러 번 줄 수 있습니다."
    ),
    Shape.PAIRS,
)
GRID = switch("grid", Text("Try every combination of the --vary values.", "--vary 값의 모든 조합을 시험합니다."))
TARGET = words(
    "target",
    "METRIC<=X",
    Text(
        "A bound on a figure; METRIC[2] is the second player's. Repeatable.",
        "지표가 지켜야 할 한계. METRIC[2]는 두 번째 플레이어의 지표입니다. 여러 번 줄 수 있습니다.",
    ),
)
SOLVE = word(
    "solve",
    "KEY=LOW..HIGH",
    Text("Find the value of one setting at the boundary of the targets.", "목표를 겨우 만족하는 설정 값을 찾습니다."),
)
SERVICE_PARTS = {"daily": ("하루", "매일", "일일"), "channels": ("채널",), "groups": ("그룹", "집단")}
"""The parts of a service, with their Korean names."""


class LocalOptions(TypedDict, total=False):
    """The keyword arguments of every job that plays."""

    game: Annotated[str | None, GAME]
    preset: Annotated[str | Path | None, PRESET]
    rules: Annotated[Mapping[str, object] | None, RULES]
    rounds: Annotated[int | str | None, ROUNDS]
    matches: Annotated[int | str | None, MATCHES]
    match_rounds: Annotated[int | str | None, MATCH_ROUNDS]
    seed: Annotated[int | str | None, SEED]
    jobs: Annotated[int | str | None, JOBS]
    move_seconds: Annotated[float | str | None, MOVE_SECONDS]
    out: Annotated[str | Path | None, OUT]
    title: Annotated[str | None, TITLE]
    lang: Annotated[str | None, LANG]
    progress: Annotated[bool, PROGRESS]


class ClusterOptions(LocalOptions, total=False):
    """The keyword arguments of a job that can also play on a cluster."""

    scheduler: Annotated[str | None, SCHEDULER]


class Options(ClusterOptions, total=False):
    """The keyword arguments of a job that also stores its rows."""

    tables: Annotated[str | None, TABLES_KEPT]
