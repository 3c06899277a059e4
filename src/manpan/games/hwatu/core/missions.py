"""The round's mission: drawing it, and who meets it."""

from manpan.kernel.bits import count
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import below, uniform

from ..cards import MISSION_SETS, MONTH_CARDS
from ..settings.rules import MissionCards
from .state import UNCONDITIONAL, View


@compiled(entry=True, inline=True)
def set_mission(view: View, cards: int, number: int) -> None:
    """Set the round's mission to entry `number` of the `missions` list, counting from 1.

    If `number` is 0, the mission is `cards`, with the points and the multiplier that the settings give.
    """
    mission, rules, listed = view.mission, view.rules, view.rules.missions
    mission.number = number
    if number:
        mission.cards, mission.need = listed.cards[number - 1], listed.need[number - 1]
        mission.points, mission.multiplier = listed.points[number - 1], listed.multiplier[number - 1]
    else:
        mission.cards, mission.need = cards, count(cards)
        mission.points, mission.multiplier = rules.mission_points, rules.mission_multiplier


@compiled(inline=True)
def draw_mission(view: View, stream: Stream) -> None:
    rules, cards, number = view.rules, 0, 0
    if uniform(stream) < rules.mission_rate:
        if uniform(stream) < rules.mission_unconditional_share:
            cards = UNCONDITIONAL
        elif rules.missions.length:
            number = _by_weight(view, stream)
        elif rules.mission_cards == MissionCards.SETS:
            cards = MISSION_SETS[below(stream, len(MISSION_SETS))]
        else:
            while count(cards) < 3:
                cards |= 1 << below(stream, count(MONTH_CARDS))
    set_mission(view, cards, number)


@compiled(inline=True)
def _by_weight(view: View, stream: Stream) -> int:
    listed, total, number = view.rules.missions, 0, 0
    for place in range(listed.length):
        total += listed.weight[place]
    ticket = below(stream, total)
    while ticket >= 0:
        ticket -= listed.weight[number]
        number += 1
    return number


@compiled(inline=True)
def holds_mission(view: View, cards: int) -> bool:
    """Whether these captures score a conditional mission."""
    return (view.mission.cards != 0) & (count(cards & view.mission.cards) >= view.mission.need)


@compiled(inline=True)
def meets_mission(view: View, cards: int) -> bool:
    """Whether a stop with these captures is paid for the mission, be it conditional or unconditional."""
    return holds_mission(view, cards | UNCONDITIONAL)
