"""`Description`: the TOML file that says where a service's log is, and what its headings and words mean."""

import glob
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from manpan.base import limits, options, values
from manpan.base.errors import InputError, check_count, quoted, unknown, words_of
from manpan.base.files import read_toml, user_path
from manpan.base.models import Model, located
from manpan.base.names import squeezed
from manpan.base.text import Text
from manpan.engine.core.packing import NO_CARD
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet
from manpan.games.registry import DEFAULT_GAME, find_game
from manpan.games.rulebook import changed_rules, named_preset
from manpan.studies.importing.cells import BLANKS
from manpan.studies.importing.columns import spellings

IGNORED = -1
_NAMED_COLUMNS = ("outcome", "event", "mission", "mission_name")


class _Files(Model):
    rounds: object
    events: object = None


class _Written(Model):
    game: str = DEFAULT_GAME
    preset: str = "standard"
    rules: dict[str, object] = {}
    files: _Files
    columns: dict[str, object] = {}
    values: dict[str, object] = {}
    cards: dict[str, object] = {}
    ignore: object = ()
    keep: object = ()
    first_seat: object = 0
    day_first: object = None


def _word(value: object, name: str) -> str:
    return unicodedata.normalize("NFC", str(value) if type(value) is int else options.text(value, name)).strip()


def _paths(typed: object, folder: Path, name: str) -> list[Path]:
    paths: list[Path] = []
    for pattern in options.each(options.path, typed, name):
        whole = user_path(pattern, folder)
        matching = glob.glob(str(user_path(pattern, Path())), root_dir=folder, recursive=True)  # noqa: PTH207
        found = [whole] if whole.is_file() else sorted(folder / each for each in matching)
        if not (found := [each for each in found if each.is_file() and not each.name.startswith("~$")]):
            raise InputError(
                Text(
                    "{name}: no file matches {path}. A path starts from the description's folder.",
                    "{name}: {path}에 맞는 파일이 없습니다. 경로는 설명 파일이 있는 폴더에서 시작합니다.",
                ),
                name=name,
                path=whole,
            )
        paths += found
    check_count(name, paths, limits.LOG_FILES)
    return list({path.resolve(): path for path in paths}.values())


def _refuse_blanks(written: _Written) -> None:
    """Name every entry of a first description that is still to be filled in."""
    tables = (written.values, *written.values.values(), written.cards)
    ignored = {*map(squeezed, options.each(_word, written.ignore, "ignore"))}
    entries = (entry for table in tables if isinstance(table, dict) for entry in table.items())
    if blank := [quoted(word) for word, ours in entries if ours == "" and squeezed(word) not in ignored]:
        raise InputError(
            Text(
                "These words under [values] or [cards] have no meaning yet: {words}. Fill each in, or remove it.",
                "[values]나 [cards]에서 아직 뜻을 적지 않은 말: {words}. 채우거나 지우세요.",
            ),
            words=", ".join(blank),
        )


def _refuse_misplaced(table: Mapping[str, object]) -> None:
    for name, inner in table.items():
        for key in inner.keys() & {"ignore", "keep", "first_seat", "day_first"} if isinstance(inner, dict) else ():
            raise InputError(
                Text(
                    "{key} stands under [{table}]. Move it to the top of the file, above the first [table].",
                    "{key} 항목이 [{table}] 아래에 있습니다. 파일 맨 위, 첫 [표]보다 앞으로 옮기세요.",
                ),
                key=key,
                table=name,
            )


@dataclass(frozen=True)
class Description:
    path: Path
    game: Game
    rules: RuleSet
    rules_name: str
    files: Mapping[str, Sequence[Path]]
    """The files of `rounds` and of `events`."""
    headings: Mapping[str, Sequence[str]]
    """The headings that the description gives for each of our names."""
    words: Mapping[tuple[str, str], str]
    """Our word, by column and their word. The column is empty if the entry is for every column."""
    cards: Mapping[str, int]
    ignore: frozenset[str]
    keep: Sequence[str]
    first_seat: int
    day_first: bool | None

    @classmethod
    def read(cls, path: Path) -> "Description":
        table = read_toml(path)
        with located(path):
            _refuse_misplaced(table)
            written = _Written.read(table)
            _refuse_blanks(written)
            game = find_game(written.game)
            name, preset = named_preset(game, written.preset, path.parent)
            rules = changed_rules(game, written.rules, preset)
            keep = list(dict.fromkeys(options.each(_word, written.keep, "keep")))
            check_count("keep", keep, limits.KEPT_COLUMNS)
            return cls(
                path,
                game,
                rules,
                name if rules == preset else "",
                {key: [] if each is None else _paths(each, path.parent, f"files.{key}") for key, each in written.files},
                _headings(game, rules, written.columns),
                _words(written.values),
                {_word(key, "cards"): _card(game, key, each) for key, each in written.cards.items()},
                frozenset(map(squeezed, options.each(_word, written.ignore, "ignore"))),
                keep,
                values.whole(written.first_seat, "first_seat", 0, 1),
                None if written.day_first is None else values.switch(written.day_first, "day_first"),
            )

    @cached_property
    def spellings(self) -> dict[str, dict[str, list[str]]]:
        return spellings(self.game, self.rules)

    @cached_property
    def _known_headings(self) -> set[str]:
        usual = (each for table in self.spellings.values() for names in table.values() for each in names)
        return {*map(squeezed, (*usual, *(each for names in self.headings.values() for each in names)))}

    def is_known(self, heading: str) -> bool:
        return squeezed(heading) in self._known_headings

    def places(self, table: str, headings: Sequence[str]) -> dict[str, int]:
        """Find our columns among a file's headings. A heading that has an entry is read only as that entry says."""
        found, own = dict[str, int](), self.spellings[table]
        taken = {squeezed(each) for name in own for each in self.headings.get(name, ())}
        for name, usual in own.items():
            wanted = {*map(squeezed, self.headings[name])} if name in self.headings else {*map(squeezed, usual)} - taken
            places = [place for place, heading in enumerate(headings) if squeezed(heading) in wanted]
            if places[1:]:
                raise InputError(
                    Text(
                        "Two columns could be {name}: {headings}. Name one under [columns], or rename the other.",
                        "{name} 열일 수 있는 것이 둘입니다: {headings}. [columns]에 하나를 적거나 다른 하나의 이름을 "
                        "바꾸세요.",
                    ),
                    name=name,
                    headings=", ".join(quoted(headings[place]) for place in places),
                )
            if places:
                found[name] = places[0]
        return found

    def code(self, column: str, names: Sequence[str], korean: Mapping[str, str], word: str | None) -> int | None:
        """Find a word of the log among our `names` for a column."""
        if word is None:
            return None
        if column == "event" and squeezed(word) in self.ignore:
            return IGNORED
        ours = self._ours(column, word)
        for code, name in enumerate(names):
            if name == ours or (ours not in names and squeezed(ours) in map(squeezed, (name, korean.get(name, name)))):
                return code
        if word.lower() in BLANKS:
            return None
        hint = Text(", or list it in `ignore`", " 건너뛰려면 `ignore`에 적으세요.") if column == "event" else ""
        raise InputError(
            Text(
                "{cause} Say under [values] what {word} means{hint}.",
                "{cause} {word}의 뜻을 [values]에 적으세요.{hint}",
            ),
            cause=words_of(unknown(Text("{name}", "{name} 값").filled(name=column), ours, names)),
            word=quoted(word),
            hint=hint,
        )

    def _ours(self, column: str, word: str) -> str:
        keys = [(each, word) for each in (column, "")]
        alike = (key for key in self.words if key[0] in (column, "") and squeezed(key[1]) == squeezed(word))
        return next((self.words[key] for key in (*keys, *alike) if self.words.get(key)), word)

    def card(self, word: str | None) -> int:
        """The number of the card that a word of the log names, or NO_CARD."""
        if word is not None and word in self.cards:
            return self.cards[word]
        if word is None or word.lower() in BLANKS or self._ours("mission", word) == "unconditional":
            return NO_CARD
        if word.isdecimal() and len(alike := [key for key in self.cards if key.lstrip("0") == word.lstrip("0")]) == 1:
            return self.cards[alike[0]]  # A spreadsheet drops leading zeros.
        try:
            return self.game.notation.CARDS.one(word).bit_length() - 1
        except InputError as error:
            raise InputError(
                Text(
                    '{cause} Say under [cards] which card it is, or "none".',
                    '{cause} 어느 패인지 [cards]에 적으세요. 패가 아니면 "none"이라고 적습니다.',
                ),
                cause=words_of(error),
            ) from None


def _headings(game: Game, rules: RuleSet, written: Mapping[str, object]) -> dict[str, list[str]]:
    usual = {name: each for table in spellings(game, rules).values() for name, each in table.items()}
    names = {squeezed(each): name for name, spelled in reversed([*usual.items()]) for each in spelled}
    found: dict[str, list[str]] = {}
    for key, headings in written.items():
        if key not in usual and f"{key.rpartition('_')[0]}_0" in usual and key.rpartition("_")[2].isdecimal():
            raise InputError(
                Text(
                    "{key} is past the last seat of {game}. These names count the seats from 0. Check them, and "
                    "`game`.",
                    "{key} 항목은 {game}의 마지막 자리를 넘습니다. 이 이름에서는 자리를 0부터 셉니다. 이름과 `game`을 "
                    "확인하세요.",
                ),
                key=quoted(key),
                game=game.title,
            )
        if key not in usual and squeezed(key) not in names:
            raise unknown(Text("name in [columns]", "[columns]의 이름"), key, usual, usual)
        name = key if key in usual else names[squeezed(key)]
        found.setdefault(name, []).extend(options.each(_word, headings, f"columns.{key}"))
    return found


def _words(written: Mapping[str, object]) -> dict[tuple[str, str], str]:
    def entries() -> Iterable[tuple[str, str, object]]:
        for key, each in written.items():
            if isinstance(each, dict) and key not in _NAMED_COLUMNS:
                raise unknown(Text("table in [values]", "[values]의 표"), key, _NAMED_COLUMNS)
            yield from ((key, *entry) for entry in each.items()) if isinstance(each, dict) else [("", key, each)]

    return {(column, _word(word, "values")): _word(ours, f"values.{word}") for column, word, ours in entries()}


def _card(game: Game, key: str, ours: object) -> int:
    with located(Text("{word} under [cards]", "[cards]의 {word}").filled(word=quoted(key))):
        name = _word(ours, "cards")
        return NO_CARD if name.lower() in BLANKS else game.notation.CARDS.one(name).bit_length() - 1
