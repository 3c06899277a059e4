"""Playing cards on a page. Each face is defined once as an SVG symbol, and is then referred to by name."""

import re
from typing import NamedTuple

from markupsafe import Markup, escape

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


def cards_in(pack: Pack, cards: int, marked: int) -> list[Card]:
    return [Card(name, pack.show(pack.card(name)), bool(pack.card(name) & marked)) for name in pack.spell(cards)]


def with_cards(line: object, game: Game) -> Markup:
    """Turn a line of text into HTML, replacing each card's name with a picture of the card."""
    names = {game.pack.show(game.pack.card(name)): name for name in game.pack.names}
    picture = Markup('<svg class="card" role="img" aria-label="{}"><use href="#card-{}"/></svg>')
    words = re.split(r"(\w+)", str(line))
    return Markup().join(picture.format(word, names[word]) if word in names else escape(word) for word in words)
