"""The `heuristic` player.

It goes out whenever it can, keeps the cards with the most outs, and stops when it is likely to win. An out is an unseen
card that would complete a meld.
"""

import math

from manpan.engine.core.bonuses import WINNER
from manpan.engine.core.control import Parameters
from manpan.engine.core.steps import move_of, seat_after
from manpan.games.hoola.cards import RANKS, SEVENS
from manpan.games.hoola.core.facts import Fact
from manpan.games.hoola.core.melds import (
    above,
    beneath,
    beyond,
    claiming_pairs,
    completers,
    inner,
    rank_sum,
    ranks_of,
    ranks_up_to,
    same_rank,
    total,
)
from manpan.games.hoola.core.moves import fewest_cards
from manpan.games.hoola.core.state import Move, Question, View
from manpan.games.hoola.core.turn import may_blast, may_stop
from manpan.games.hoola.core.view_fields import hidden_cards
from manpan.games.hoola.settings.rules import StopBak
from manpan.games.hoola.strategies.forecast import bonus_factor, bonus_odds
from manpan.games.hoola.strategies.hidden import likely_cards
from manpan.games.hoola.strategies.layout import best_claim, best_layout, next_step
from manpan.games.hoola.strategies.parameters import Priorities
from manpan.kernel.bits import count, first, lowest
from manpan.kernel.intrinsics import copy, either, local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream

_RANK_SPREAD = 0.53
"""The standard deviation of a card's rank, divided by the mean rank."""
_KEENNESS = 4.0
"""The outs or loose cards that a factor of e in `bonus_odds` is worth."""
_WORTH_A_CLAIM = 1.5
"""The factor on `bonus_odds` that alone decides for a claim. None decides against one: passes lose too many rounds."""
_LOGISTIC_SCALE = 1.7
"""The factor that makes the logistic function approximate the normal distribution function."""


@compiled
def _gain_by_registering(view: View) -> float:
    """The logarithm of the factor by which laying down now would improve the seat's `bonus_odds`."""
    after = local(View)
    copy(after, view)
    after.board.registered_turn[view.seat] = max(view.board.turns[view.seat], 1)
    return math.log(bonus_odds(after, best_layout(view, 0)[0], False, 0) / bonus_odds(view, view.hand, False, 0))


@compiled(inline=True)
def _holds_back(view: View, priorities: Priorities, loose: int) -> bool:
    """Whether to stay unregistered in the hope of a hoola. `loose` is the number of cards that cannot be laid."""
    rules, board = view.rules, view.board
    if board.registered_turn[view.seat] or rules.hoola_multiplier == 1 or board.stock_size < 2 * view.seats:
        return False
    allowed = (
        priorities.hold_cards
        + priorities.hold_room * fewest_cards(view)
        - priorities.hold_battle * rules.battle * (view.seats - 2)
    )
    allowed -= priorities.hold_seven * (rules.seven_multiplier - 1) * (view.hand & SEVENS != 0)
    # The parameters are tuned for a hoola that doubles three penalties, at the risk of doubling the seat's own. The
    # logarithm of these odds adjusts for other rules.
    odds = (rules.hoola_multiplier - 1) * (view.seats - 1) / (rules.unregistered_multiplier + 1)
    if rules.bonuses.length:
        allowed -= _KEENNESS * _gain_by_registering(view)
    return loose <= allowed + math.log(odds)


@compiled(inline=True)
def _pair_chance(view: View, unseen: int) -> float:
    """The chance that two given unseen cards are both in a hand that could claim the discard."""
    pairs, seat = 0, seat_after(view, view.seat)
    for _ in range(view.seats - 1 if view.rules.battle else 1):
        pairs += view.board.hand_size[seat] * (view.board.hand_size[seat] - 1)
        seat = seat_after(view, seat)
    return pairs / max(count(unseen) * (count(unseen) - 1), 1)


@compiled(inline=True)
def _discard(view: View, priorities: Priorities, loose: int) -> int:
    rules, board, unseen = view.rules, view.board, hidden_cards(view)
    feed = priorities.feed * _pair_chance(view, unseen) * (2 if rules.thank_you_bak else 1)
    kept_cards = count(loose) - 1
    late = rules.stop_limit > 0 and kept_cards <= min(rules.stop_cards, 3)
    shed = (
        (priorities.shed_one, priorities.shed_two, priorities.shed_three)[kept_cards - 1]
        if late and kept_cards
        else priorities.shed
    )
    if rules.battle and view.seats > 2 and kept_cards > 1:
        shed *= priorities.shed_battle  # A pair is worth more when it can claim anybody's discard.
    near_layoff, near_seven = beyond(rules, board.run_ends & unseen), beyond(rules, unseen & SEVENS)
    under_unseen, over_unseen = beneath(rules, unseen) & inner(rules), above(rules, unseen) & inner(rules)
    may_stop_soon = total(rules, view.hand) - max(RANKS, rules.seven_value) <= rules.stop_limit
    choice, best, cards = 0, -1e18, loose
    while cards:
        card = lowest(cards)
        rating = count(completers(rules, loose ^ card) & unseen) + shed * (first(ranks_of(card)) + 1)
        if may_stop_soon:
            rating += either(may_stop(rules, view.hand ^ card), priorities.stop_ready, 0.0)
        partners = count(unseen & same_rank(card)) + count(card & under_unseen) + count(card & over_unseen)
        rating -= priorities.partners * partners
        rating -= priorities.near_layoff * count(card & near_layoff) + priorities.near_seven * count(card & near_seven)
        rating -= priorities.later_layoff * count(card & (board.run_ends | board.set_ends))
        rating -= feed * claiming_pairs(rules, card, unseen)
        if rules.bonuses.length:
            rating += _KEENNESS * math.log(bonus_odds(view, view.hand ^ card, False, 0))
        choice, best = either(rating > best, card, choice), max(best, rating)
        cards ^= card
    return choice


@compiled(inline=True)
def _chance_to_go_out(view: View, unseen: int) -> float:
    """The rough chance of going out with the next draw."""
    layable = view.board.run_ends | view.board.set_ends | SEVENS
    outs = completers(view.rules, view.hand) | (layable if count(view.hand & ~layable) <= 1 else 0)
    return 1.0 if count(view.hand & ~layable) == 0 else count(outs & unseen) / count(unseen)


@compiled(inline=True)
def _chance_above(pool: int, cards: int, own: int) -> float:
    """The chance that a hand of `cards` cards from `pool` has a total above `own`."""
    if cards == 1:
        return count(pool & ~ranks_up_to(own)) / count(pool)
    mean = rank_sum(pool) / count(pool)
    return 1 / (1 + math.exp(-_LOGISTIC_SCALE * (cards * mean - own - 0.5) / (_RANK_SPREAD * mean * math.sqrt(cards))))


@compiled(inline=True)
def _should_stop(view: View, priorities: Priorities) -> bool:
    unseen, own = hidden_cards(view), total(view.rules, view.hand)
    chance = 1.0
    for seat in range(view.seats):
        if seat != view.seat:
            cards = view.board.hand_size[seat]
            by_discard = _chance_above(likely_cards(view, seat, unseen), cards, own)
            trust = priorities.read_discards if cards == 1 else priorities.read_discards * priorities.read_pairs
            chance *= trust * by_discard + (1 - trust) * _chance_above(unseen, cards, own)
    if view.rules.bonuses.length:
        now, later = bonus_factor(view, WINNER, view.hand, True, 0), bonus_factor(view, WINNER, view.hand, False, 0)
        chance *= math.sqrt((now + 0.1) / (later + 0.1))
    pays_all = view.rules.stop_bak == StopBak.PAYS_ALL
    needed = priorities.stop_bak_confidence if pays_all else priorities.stop_confidence
    return chance >= needed + priorities.stop_outs * _chance_to_go_out(view, unseen) + priorities.stop_wait * (
        count(view.hand) - 1
    )


@compiled(inline=True)
def _claim_or_pass(view: View, priorities: Priorities) -> int:
    claim, left = best_claim(view)
    loose = best_layout(view, 0)[0]
    if view.rules.bonuses.length:
        odds = bonus_odds(view, view.hand, False, 0)
        if bonus_odds(view, view.hand, False, Fact.CLAIMS) > _WORTH_A_CLAIM * odds:
            return claim
    # Passing can keep a hoola possible, or save a meld that the claim would break up. The draw that follows adds one
    # loose card.
    if count(left) > 1 and (count(left) > count(loose) or _holds_back(view, priorities, count(loose) + 1)):
        return move_of(Move.PASS, 0)
    return claim


@compiled(entry=True)
def choose(view: View, parameters: Parameters, dice: Stream) -> int:
    priorities = recast(parameters, Priorities)
    if view.question == Question.LAY:
        left, triple = best_layout(view, 0)
        if left == view.hand or (count(left) > 1 and _holds_back(view, priorities, count(left))):
            return move_of(Move.DISCARD, _discard(view, priorities, left))
        return next_step(view, triple)
    if view.question == Question.CLAIM:
        return _claim_or_pass(view, priorities)
    if may_blast(view):
        return move_of(Move.BLAST, 0)
    return move_of(Move.STOP if view.question == Question.STOP and _should_stop(view, priorities) else Move.DRAW, 0)
