import random
from itertools import product

import pytest
from helpers import legal_moves, sized
from melds_by_hand import LINES, RANKS, fewest_left, is_meld, layings, triples

from manpan.engine.core.control import Parameters
from manpan.engine.stepper import Stepper
from manpan.games.hoola.cards import NAMES, PACK
from manpan.games.hoola.core.state import Question
from manpan.games.hoola.game import GAME
from manpan.kernel.record import Stream

every_rule = pytest.mark.parametrize(("ace", "seven_pairs"), list(product(LINES, (False, True))))


def crowded_positions(ace, seven_pairs, rounds):
    """Questions from random play on packs that keep like cards together, so that melds abound."""
    dice, compiled = random.Random(f"{ace} {seven_pairs}"), GAME.compiled
    for _ in range(rounds):
        state = GAME.new_state(
            GAME.rules.defaults() | {"ace": ace, "seven_pairs": seven_pairs, "players": 2, "battle": True}, 1
        )
        centre, by_suit = dice.randrange(13), dice.choice([0, 2, 20])
        order = sorted(
            NAMES,
            key=lambda c: (
                abs((RANKS.index(c[0]) - centre + 6) % 13 - 6) + by_suit * "shdc".index(c[1]) + dice.gauss(0, 2)
            ),
        )
        state.pack[:], state.pack_size = GAME.notation.CARDS.in_order(dice.sample(order[:20], 20) + order[20:]), 52
        compiled.flow.open_match(state)
        compiled.flow.open_round(state)
        while state.visible.question:
            yield state
            GAME.engine.apply(state, dice.choice(legal_moves(GAME, state.visible)))


def position(view):
    melds = frozenset(frozenset(PACK.spell(meld)) for meld in view.board.melds[: view.board.meld_count])
    return frozenset(PACK.spell(view.hand)), melds, bool(view.board.registered_turn[view.seat])


def in_order(cards):
    return sorted(cards, key=NAMES.index)


@pytest.mark.slow
@every_rule
def test_the_legal_melds_lay_offs_and_claims_are_those_of_brute_force(ace, seven_pairs):
    kinds = set()
    for state in crowded_positions(ace, seven_pairs, sized(25, soak=60)):
        view = state.visible
        hand, melds, registered = position(view)
        if view.question == Question.LAY:
            expected = [f"discard {card}" for card in hand]
            for cards, meld in layings(hand, melds, registered, ace, seven_pairs):
                expected.append(
                    f"add {min(cards)} {in_order(meld)[0]}" if meld else " ".join(["meld", *in_order(cards)])
                )
        elif view.question == Question.CLAIM:
            (offered,) = PACK.spell(view.board.offered)
            claims = [cards for cards in triples(hand | {offered}) if offered in cards and is_meld(cards, ace)]
            assert claims
            expected = ["pass", *(" ".join(["claim", *in_order(cards)]) for cards in claims)]
        else:
            continue
        assert sorted(Stepper(GAME, {}, state).moves) == sorted(expected)
        kinds |= {move.split()[0] for move in expected}
    assert kinds == {"discard", "add", "meld", "claim", "pass"}


@pytest.mark.slow
@pytest.mark.parametrize(("ace", "allowed"), [("low", False), ("high_low", True), ("wrap", True)])
def test_a_whole_suit_is_a_run_whichever_end_its_ace_came_on(ace, allowed):
    import numba

    from manpan.games.hoola.core.melds import ends_of

    rules = GAME.rules.record(GAME.rules.defaults() | {"ace": ace})
    ends = numba.njit(lambda rules, meld: ends_of(rules, meld))
    assert PACK.spell(ends(rules, PACK.parse(rank + "s" for rank in RANKS[:-1]))) == ("Ks",)
    assert ("As" in PACK.spell(ends(rules, PACK.parse(rank + "s" for rank in RANKS[2:])))) == allowed


@pytest.mark.slow
@every_rule
def test_greedy_lays_all_that_it_can_and_the_heuristic_never_misses_a_way_out(ace, seven_pairs):
    ways_out = 0
    for state in crowded_positions(ace, seven_pairs, sized(10, soak=25)):
        if state.visible.question != Question.LAY:
            continue
        fewest = fewest_left(*position(state.visible), ace, seven_pairs)
        ways_out += fewest <= 1
        for name in ("greedy", "heuristic") if fewest <= 1 else ("greedy",):
            declared, fork = GAME.strategies[name].parameters, GAME.state.copy_of(state)
            parameters, seat = Parameters.copy_of(declared.record(declared.defaults())), state.visible.seat
            while fork.visible.question == Question.LAY:
                GAME.engine.apply(fork, GAME.compiled.strategy(name)(fork.visible, parameters, Stream.new()))
            assert int(fork.hands[seat]).bit_count() == max(fewest - 1, 0)
    assert ways_out > sized(5, soak=20)
