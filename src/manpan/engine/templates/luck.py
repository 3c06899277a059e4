"""Measuring how lucky a seat was with the cards, for use as control variates.

A card's luck is the value of the position after it, less the mean value over every card of the stock that could have
come instead. Luck therefore averages 0, however the players play and whichever value function is used, so taking it off
a result adds no bias.

Players differ in what they make of their luck. Several kinds of value are therefore added up separately, and their
weights are fitted for each pair of players.
"""

import math

import numpy as np
from numpy.typing import NDArray

from manpan.engine.core.state import OVER, CommonState
from manpan.engine.core.steps import round_key
from manpan.engine.learning.net import weigh
from manpan.engine.learning.positions import offer_position
from manpan.engine.learning.records import KINDS_OF_LUCK, POINT_BITS, Mind, Options, Position
from manpan.kernel.intrinsics import copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints
from manpan.kernel.streams import Purpose, derive

from . import flow, learned, stepping
from .parts import State, engine, inputs

Luck = NDArray[np.float64]

_POINT = 1 << POINT_BITS
_OTHER_DEALS = 24


@compiled(inline=True)
def _add_view(state: CommonState, whose: int, options: Options, weight: float, kind: int, luck: Luck) -> None:
    """Add what each seat stands to win and to lose, and the square roots of both, each multiplied by `weight`.

    `options` belong to the seat `whose`, whose opponents are taken to share its result equally.
    """
    view = state.visible
    for seat in range(view.seats):
        win = loss = 0.0
        if view.question != OVER:
            win, loss = options.wins[options.best] / _POINT, options.losses[options.best] / _POINT
            win, loss = (win, loss) if whose == seat else (loss / (view.seats - 1), win / (view.seats - 1))
        banked = (view.balance[seat] - view.opening_balance[seat]) / view.rules.point_value
        win, loss = win + max(banked, 0.0), loss + max(-banked, 0.0)
        for place, value in enumerate((win, loss, math.sqrt(win), math.sqrt(loss))):
            luck[seat, kind + place] += weight * value


@compiled
def add_values(state: CommonState, mind: Mind, weight: float, luck: Luck) -> None:
    """Add the position's values to the seat that is asked next, and then to the seat before that one.

    `luck` has a row for each seat. This plays moves on `state`, so pass a copy.
    """
    view, options, position = state.visible, local(Options), local(Position)
    playing, whose = learned.play_to_options(state, mind, options), int(view.seat)
    _add_view(state, whose, options, weight, 0, luck)
    other = (whose + view.seats - 1) % view.seats
    if playing and inputs.after_turn(view, other, state.hands[other], position):
        options.length, whose = 0, other
        offer_position(options, 0, position)
        weigh(mind, options)
    _add_view(state, whose, options, weight, KINDS_OF_LUCK // 2, luck)


@compiled
def _add_card(state: CommonState, move: int, mind: Mind, luck: Luck) -> None:
    """Add the luck of the card that `move` takes from the stock, against every card that could have been on top."""
    other, share = local(State), 1 / (state.pack_size - state.top)
    for place in range(state.top, state.pack_size):
        copy(other, state)
        other.pack[state.top], other.pack[place] = state.pack[place], state.pack[state.top]
        learned.apply(other, move)
        add_values(other, mind, (place == state.top) - share, luck)


@compiled
def _add_deal(state: CommonState, mind: Mind, luck: Luck) -> None:
    """Add the deal's luck. There are too many deals to list, so this one is compared with a random sample of others."""
    other = local(State)
    for number in range(_OTHER_DEALS + 1):
        copy(other, state)
        other.match_key = derive(round_key(state, Purpose.PRACTICE), number) if number else state.match_key
        engine.shuffle(other)
        flow.open_round(other)
        add_values(other, mind, -1 / _OTHER_DEALS if number else 1.0, luck)


@compiled(entry=True)
def retrace(state: CommonState, seed: int, mind: Mind, log: Ints, luck: Luck) -> bool:
    """Replay the logs of the matches from `state.match` on, and add up each seat's luck in each match.

    Return False if the logs and the deals disagree.
    """
    read, before = 0, local(State)
    for match in range(len(luck)):
        state.match_key, playing = flow.key_of_match(seed, state.match + match), True
        flow.open_match(state)
        while playing:
            _add_deal(state, mind, luck[match])
            engine.shuffle(state)
            flow.open_round(state)
            while state.visible.question != OVER:
                copy(before, state)
                move = stepping.follow(state, log[read + state.logged :])
                if not move:
                    return False
                if state.top > before.top:
                    _add_card(before, move, mind, luck[match])
            read += state.logged
            playing = flow.close_round(state)
    return read == len(log)
