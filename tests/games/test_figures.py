"""The odds of a deal, counted exactly, and uniform random play as an independent referee measured it."""

import math

import numpy as np
import polars as pl
import pytest
from helpers import quick_run, sized, table
from melds_by_hand import is_meld, triples

from manpan.games.hoola.cards import NAMES
from manpan.kernel.record import Stream


def near(share, exact, size):
    return abs(share - exact) <= 4 * math.sqrt(exact * (1 - exact) / size)


@pytest.mark.slow
def test_matgo_deals(tmp_path):
    size = sized(30_000, soak=100_000)
    quick_run(tmp_path, rounds=size)
    cards = table(tmp_path, "events").filter(pl.col("event").is_in(["deal", "floor"]))
    cards = cards.with_columns(month=pl.col("card").str.extract(r"^(\d+)"), place=pl.col("seat").fill_null(-1))
    fours = cards.drop_nulls("month").group_by("match", "place", "month").len().filter(pl.col("len") == 4)
    four = {place: set(fours.filter(place=place)["match"]) for place in (-1, 0, 1)}
    joker = {place: set(cards.filter(pl.col("month").is_null(), place=place)["match"]) for place in (-1, 0)}
    odds = [
        (four[0], 0.0109367),
        (four[0] | four[1], 0.0217187),
        (four[0] & four[1], 0.0001547),
        (four[-1], 0.0043168),
        (joker[0], 0.3632653),
        (joker[-1], 0.2971429),
    ]
    assert [near(len(seen) / size, exact, size) for seen, exact in odds] == [True] * len(odds)


@pytest.mark.slow
def test_hoola_deals(tmp_path):
    size = sized(10_000, soak=30_000)
    quick_run(tmp_path, game="hoola", rounds=size)
    events = table(tmp_path, "events")
    hands = events.filter(event="deal", seat=0).group_by("match", maintain_order=True).agg("card")["card"].to_list()
    sevens = np.array([sum(card[0] == "7" for card in hand) for hand in hands])
    assert near((sevens > 0).mean(), 0.4496445, size)
    assert near((sevens == 4).mean(), 0.0001293, size)
    for ace, exact in {"low": 0.5302123, "high_low": 0.5339493, "wrap": 0.5373556}.items():
        melds = [frozenset(triple) for triple in triples(NAMES) if is_meld(triple, ace)]
        able = [seven or any(map(set(hand).issuperset, melds)) for hand, seven in zip(hands, sevens, strict=True)]
        assert near(np.mean(np.array(able) > 0), exact, size)
    # greedy always claims, so the first thing to happen is a claim exactly when the up-card can be claimed.
    assert near(len(events.filter(seq=29, event="claim")) / size, 0.0909461, size)


MATGO = {
    "dealer_win_rate": (0.6258, 0.0021),
    "ppeok_per_round": (0.4251, 0.0028),
    "jjok_per_round": (0.5568, 0.0033),
    "ttadak_per_round": (0.0280, 0.0007),
    "sweep_per_round": (0.0082, 0.0004),
    "mean_points": (20.04, 0.14),
    "pibak_rate": (0.2125, 0.0018),
    "chongtong_rate": (0.0210, 0.0006),
    "nagari_rate": (0.0044, 0.0003),
}
GOSTOP = {
    "dealer_win_rate": (0.4549, 0.0031),
    "mean_points": (17.21, 0.10),
    "ppeok_per_round": (0.4302, 0.0040),
    "jjok_per_round": (0.5835, 0.0047),
    "ttadak_per_round": (0.0155, 0.0008),
    "sweep_per_round": (0.0059, 0.0005),
    "pibak_rate": (0.4460, 0.0031),
    "chongtong_rate": (0.0051, 0.0004),
    "nagari_rate": (0.0028, 0.0003),
}
HOOLA = {"dealer_win_rate": (0.2644, 0.0035), "mean_points": (39.10, 0.12), "hoola_rate": (0.0013, 0.0003)}
HOOLA_OUTCOMES = {"stock_end": (0.9104, 0.0023), "stop": (0.0603, 0.0019), "out": (0.0264, 0.0013)}


def agrees(value, margin, reference, its_margin):
    """Within four standard errors of the difference. The margins are 95% ones."""
    return abs(value - reference) <= 4 / 1.96 * math.hypot(margin, its_margin)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "preset", "known"), [("matgo", "plain", MATGO), ("gostop", "plain", GOSTOP), ("hoola", "standard", HOOLA)]
)
def test_random_play(tmp_path, game, preset, known):
    size = sized(100_000, soak=400_000)
    metrics = quick_run(tmp_path, game=game, preset=preset, players="random", rounds=size, events="none").metrics
    assert [
        name
        for name in known
        if not agrees(metrics[name].value, (metrics[name].high - metrics[name].low) / 2, *known[name])
    ] == []
    for outcome, reference in HOOLA_OUTCOMES.items() if game == "hoola" else ():
        share = (table(tmp_path, "rounds")["outcome"] == outcome).mean()
        assert agrees(share, 1.96 * math.sqrt(share * (1 - share) / size), *reference)


@pytest.mark.slow
def test_every_card_is_equally_likely_in_every_place(tmp_path):
    from scipy.stats import chisquare

    quick_run(tmp_path, game="hoola", rounds=50_000)
    pack = table(tmp_path, "events").filter(pl.col("event").is_in(["deal", "upcard", "draw", "stock"]))
    counts = pack.group_by("card", place=pl.int_range(pl.len()) % 52).len()["len"]
    assert len(counts) == 52 * 52
    # Rows and columns have fixed sums, which scales the statistic by 52/51 and leaves 51² degrees of freedom.
    assert abs(chisquare(counts).statistic * 51 / 52 - 51**2) < 4 * math.sqrt(2 * 51**2)


@pytest.mark.slow
def test_the_generator_is_splitmix64():
    import numba

    from manpan.kernel.streams import draw

    stream = Stream.new()
    stream.counter = 1234567
    next_number = numba.njit(lambda stream: draw(stream))
    assert [next_number(stream) % 2**64 for _ in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]
