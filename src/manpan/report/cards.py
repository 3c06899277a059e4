"""Playing cards on a page. Each face is defined once as an SVG symbol, and is then referred to by name."""

import re
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from manpan.base.text import in_language, language
from manpan.engine.game import Game
from manpan.engine.notation.pack import Pack

_BACK = (
    '<rect x=".5" y=".5" width="39" height="59" rx="4" fill="#8c2f2b" stroke="#5e1d1a"/>'
    '<path d="M20 16l9 14-9 14-9-14z" fill="none" stroke="#c9706b" stroke-width="1.5"/>'
)


class Card(NamedTuple):
    name: str
    label: str
    marked: bool


def symbols(game: Game) -> Markup:
    faces = {name: game.parts.drawing.face(name) for name in game.pack.names} | {"back": _BACK}
    drawn = (f'<symbol id="card-{name}" viewBox="0 0 40 60">{face}</symbol>' for name, face in faces.items())
    return Markup(f'<svg class="symbols" aria-hidden="true">{"".join(drawn)}</svg>')


@cache
def _labels(pack: Pack, lang: str) -> dict[str, str]:
    with in_language(lang):
        return {name: pack.show(pack.card(name)) for name in pack.names}


@cache
def _pictures(pack: Pack, lang: str) -> dict[str, str]:
    picture = Markup('<svg class="card" role="img" aria-label="{}"><use href="#card-{}"/></svg>')
    return {label: picture.format(label, name) for name, label in _labels(pack, lang).items()}


def cards_in(pack: Pack, cards: int, marked: int) -> list[Card]:
    labels = _labels(pack, language())
    return [Card(name, labels[name], bool(pack.card(name) & marked)) for name in pack.spell(cards)]


def with_cards(line: object, game: Game) -> Markup:
    """Turn a line of text into HTML, replacing each card's name with a picture of the card."""
    pictures = _pictures(game.pack, language())
    return Markup().join(pictures.get(word, word) for word in re.split(r"(\w+)", str(line)))
