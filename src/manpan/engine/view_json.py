"""Writing a view as JSON text, in compiled code.

Written in Python, this took longer than all the rest of putting a question to an external program.
"""

import json
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache

import numpy as np
from numba import from_dtype, types

from manpan.engine.core.fields import Numbers, Shown
from manpan.engine.core.state import NOBODY
from manpan.engine.core.steps import unpacked
from manpan.engine.game import Game
from manpan.kernel.bits import first
from manpan.kernel.jit import compiled, unchecked
from manpan.kernel.record import Ints, Record, array, memory_of

_MOST_WORDS, _MOST_FIELDS, _LONGEST_WORD, _LONGEST_TEXT = 192, 64, 32, 2**14
_COMMA, _OPEN, _CLOSE, _ZERO = b",[]0"
_NULL, _FALSE, _CARDS = 0, 1, 3
"""Indexes into the layout's words: null, false (true follows it) and the first card's name."""


class _Form(IntEnum):
    NUMBER = 0
    SEAT = 1
    CARDS = 2
    WORD = 3


_FORMS = {Shown.SEAT: _Form.SEAT, Shown.CARDS: _Form.CARDS, Shown.QUESTION: _Form.WORD}


class _Layout(Record):
    """The pieces of JSON text ("words") that a game's views are made of, and how to write each field.

    The words end with the fields' keys, and then the key of the history.
    """

    letters: Ints = array((_MOST_WORDS, _LONGEST_WORD), "u1")
    lengths: Ints = array(_MOST_WORDS)
    events: int
    keys: int
    field_count: int
    starts: Ints = array(_MOST_FIELDS)
    listed: Ints = array(_MOST_FIELDS)
    forms: Ints = array(_MOST_FIELDS)
    first_words: Ints = array(_MOST_FIELDS)


class _Text(Record):
    length: int
    letters: Ints = array(_LONGEST_TEXT, "u1")


@compiled(inline=True)
def _letter(text: _Text, letter: int) -> None:
    text.letters[text.length] = letter
    text.length += 1


@compiled
def _word(text: _Text, layout: _Layout, word: int) -> None:
    for place in range(layout.lengths[word]):
        text.letters[text.length + place] = layout.letters[word, place]
    text.length += layout.lengths[word]


@compiled(inline=True)
def _close(text: _Text) -> None:
    """Close a list. Every item is written with a comma after it, so the last item's comma is taken back first."""
    text.length -= text.letters[text.length - 1] == _COMMA
    _letter(text, _CLOSE)
    _letter(text, _COMMA)


@compiled
def _item(text: _Text, layout: _Layout, form: int, value: int) -> None:
    """Write one value and a comma. No number in a view is negative, so no sign is ever written."""
    if form == _Form.CARDS:
        _letter(text, _OPEN)
        while value:
            _word(text, layout, _CARDS + first(value))
            value &= value - 1
        _close(text)
    elif form == _Form.WORD or (form == _Form.SEAT and value == NOBODY):
        _word(text, layout, value if form == _Form.WORD else _NULL)
    else:
        unit = 1
        while unit <= value // 10:
            unit *= 10
        while unit:
            _letter(text, _ZERO + value // unit % 10)
            unit //= 10
        _letter(text, _COMMA)


@compiled(entry=True)
def _write(text: _Text, layout: _Layout, numbers: Numbers, history: Ints) -> int:
    text.length = 0
    for field in range(layout.field_count):
        start, listed = layout.starts[field], layout.listed[field]
        _word(text, layout, layout.keys + field)
        for place in range(start + listed, start + listed + (numbers.values[start] if listed else 1)):
            _item(text, layout, layout.forms[field], layout.first_words[field] + numbers.values[place])
        if listed:
            _close(text)
    _word(text, layout, layout.keys + layout.field_count)
    for entry in history:
        event, seat, card, value = unpacked(entry)
        _letter(text, _OPEN)
        _word(text, layout, layout.events + event)
        _item(text, layout, _Form.SEAT, seat)
        _word(text, layout, _CARDS + first(card) if card else _NULL)
        _item(text, layout, _Form.NUMBER, value)
        _close(text)
    _close(text)
    return text.length - 1


@cache
def _layout_of(game: Game) -> _Layout:
    layout, questions = _Layout.new(), game.names["question"]
    fields = {name: field for name, field in game.compiled.fields.items() if field.shown is not Shown.MOVES}
    words = [f"{json.dumps(each)}," for each in (None, False, True, *game.pack.names, *game.names["event"], *questions)]
    layout.events, layout.keys, layout.field_count = _CARDS + len(game.pack.names), len(words), len(fields)
    for place, (name, field) in enumerate(fields.items()):
        layout.starts[place], layout.listed[place] = field.start, field.room > 0
        layout.forms[place] = _Form.WORD if field.truth else _FORMS.get(field.shown, _Form.NUMBER)
        layout.first_words[place] = (
            layout.keys - len(questions) if field.shown is Shown.QUESTION else field.truth * _FALSE
        )
        words.append(f'"{name}":{"[" * (field.room > 0)}')
    for place, word in enumerate([*words, '"history":[']):
        np.asarray(layout.letters)[place, : len(word)], layout.lengths[place] = list(word.encode()), len(word)
    return layout


def json_writer(game: Game) -> Callable[..., bytes]:
    """Make a function that turns a view's bytes and its legal moves into JSON.

    The function reuses its buffers, so only one thread may use it.
    """
    kinds = (from_dtype(record.dtype) for record in (_Text, _Layout, Numbers))
    write, write_view = unchecked(_write, *kinds, types.int64[::1]), game.compiled.write_view
    layout, text = memory_of(_layout_of(game), np.uint8), np.empty(_Text.dtype.itemsize, np.uint8)
    memory, numbers = np.empty(game.view.dtype.itemsize, np.uint8), np.empty(Numbers.dtype.itemsize, np.uint8)
    written = memory.data
    view = np.frombuffer(memory, game.view.dtype)
    letters = np.frombuffer(text, _Text.dtype)["letters"][0].data
    history, length = view["history"][0], view["history_length"]

    def json_of(data: bytes, moves: Sequence[str], with_history: bool = True) -> bytes:
        written[:] = data
        write_view(memory, numbers)
        fields = letters[: write(text, layout, numbers, history[: length.item() * with_history])]
        listed = '"' + '","'.join(moves) + '"' if moves else ""  # A move's text needs no escaping.
        return b'{"moves":[%b],%b}' % (listed.encode(), fields)

    return json_of
