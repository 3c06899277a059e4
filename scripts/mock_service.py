"""A mock game service, which writes logs for the tests, the calibration and the benchmark.

    python scripts/mock_service.py configs/log

That command writes the manual's sample log.
"""

import gzip
import json
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path

import polars as pl

from manpan.engine.notation.entries import log_of
from manpan.engine.stepper import Stepper
from manpan.games.registry import find_game
from manpan.games.rulebook import changed_rules
from manpan.players.adviser import Adviser
from manpan.players.spec import parse_player

IDS = ["match", "round"]
FOLLOWING = (
    "stock",
    "show",
    "jjok",
    "ppeok",
    "ttadak",
    "sweep",
    "pile",
    "steal",
    "side_payment",
    "win",
    "nagari",
    "void",
)
"""The events that a log may leave out."""
RESULTS = ("dealer", "outcome", "winner", "points")
Log = tuple[pl.DataFrame, pl.DataFrame]
"""The rounds, with a column for each seat's figures, and the events."""


def of_run(
    folder: Path, files: str = "*", columns: Sequence[str] = RESULTS, by_seat: Sequence[str] = ("net", "balance")
) -> Log:
    """Write a run's tables as a service would, with only the events that are needed."""
    rounds, seats, events = (
        pl.read_parquet(Path(folder, name, f"{files}.parquet")) for name in ("rounds", "seats", "events")
    )
    size = len(seats) // len(rounds)
    own = (seats[name].gather_every(size, seat).alias(f"{name}_{seat}") for name in by_seat for seat in range(size))
    needed = events.filter(~pl.col("event").is_in(FOLLOWING)).select(*IDS, "seat", "event", "card")
    return rounds.select(*IDS, *columns).with_columns(own), needed


def with_accounts(rounds: pl.DataFrame, seats: int, accounts: int) -> pl.DataFrame:
    """Seat some accounts at random, without seating any of them twice in one sitting."""
    drawn, share = (lambda seat: pl.col("match").hash(seat)), accounts // seats
    names = {
        f"player_{seat}": pl.format("user{}", drawn(seat) % share * seats + (drawn(9) % seats + seat) % seats)
        for seat in range(seats)
    }
    return rounds.with_columns(**names)


def joker_to_the_poorest(share: float) -> Callable[[Stepper, list[int], random.Random], None]:
    """In this share of rounds, swap a joker into the hand of the seat with the least money."""

    def rig(match: Stepper, deck: list[int], dice: random.Random) -> None:
        money, size, pack = match.balances, match.game.engine.HAND_SIZE, match.game.pack
        if dice.random() < share and len({*money}) > 1:
            first = (money.index(min(money)) - int(match.view.dealer)) % len(money) * size
            jokers = [place for place, card in enumerate(deck) if pack.spell(card)[0].startswith("j")]
            outside = [place for place in jokers if not first <= place < first + size]
            place = dice.choice([place for place in range(first, first + size) if place not in jokers])
            for other in dice.sample(outside, min(len(outside), 1)):
                deck[place], deck[other] = deck[other], deck[place]

    return rig


def played(
    game_name: str,
    rules: Mapping[str, object],
    tables: Sequence[Sequence[tuple[str, str]]],
    length: int,
    seed: int,
    rig: Callable[[Stepper, list[int], random.Random], None] | None = None,
) -> Log:
    """Play a sitting at each table, with Python's shuffle. A table has an account and a SPEC for each seat."""
    game, dice, rounds, events = find_game(game_name), random.Random(seed), [], []
    resolved, names = changed_rules(game, rules), game.names["event"]
    blank, size = Stepper.opened(game, resolved, length), game.engine.HAND_SIZE
    deck = [1 << place for place in range(64) if game.engine.cards_in_pack(blank.view) >> place & 1]
    specs = {spec for table in tables for _, spec in table}
    advisers = {spec: Adviser(parse_player(game, spec, for_workers=False), blank) for spec in specs}
    for number, table in enumerate(tables):
        match, going = blank.copy(), True
        while going:
            dice.shuffle(deck)
            if rig:
                rig(match, deck, dice)
            ids, dealer = (number, int(match.view.round_index)), int(match.view.dealer)
            match.deal(deck, {})
            while not match.round_over:
                match.look(advisers[table[match.seat][1]].move(match, dice.getrandbits(62))[0])
            dealt = enumerate(deck[: size * len(table)])
            events += [(*ids, (dealer + place // size) % len(table), "deal", card) for place, card in dealt]
            events += [(*ids, each.seat, names[each.event], each.card) for each in log_of(match.state)]
            row = dict(zip(IDS, ids, strict=True), dealer=dealer, **match.outcome())
            for seat, (now, was) in enumerate(zip(row.pop("balances"), match.opening_balances, strict=True)):
                row |= {f"player_{seat}": table[seat][0], f"net_{seat}": now - was, f"balance_{seat}": now}
            rounds.append(row)
            going = match.close_round()
    cards = {1 << place: name for place, name in enumerate(game.pack.names)}
    frame = pl.DataFrame(events, [*IDS, "seat", "event", "card"], orient="row").filter(
        ~pl.col("event").is_in(FOLLOWING)
    )
    named = frame.with_columns(pl.col("seat").replace(-1, None), pl.col("card").replace_strict(cards, default=None))
    return pl.DataFrame(rounds, infer_schema_length=None), named


def population(sittings: int, accounts: int, seats: int, seed: int, dumps: int = 0) -> list[list[tuple[str, str]]]:
    """Seat accounts of mixed skill at random. In `dumps` sittings, user0 plays at random against user1."""
    dice, specs = random.Random(seed), ("heuristic", "greedy", "expert", "expert:mistakes=0.3")
    people = [(f"user{number}", specs[number % len(specs)]) for number in range(accounts)]
    tables = [dice.sample(people, seats) for _ in range(sittings)]
    for place in dice.sample(range(sittings), dumps):
        tables[place] = dice.sample([("user0", "random"), people[1], *dice.sample(people[2:], seats - 2)], seats)
    return tables


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(_toml, value))}]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)


def describe(folder: Path, **keys: object) -> Path:
    (file := Path(folder, "log.toml")).write_text(
        "".join(f"{key} = {_toml(each)}\n" for key, each in keys.items()), "utf-8"
    )
    return file


def save(
    folder: Path, rounds: pl.DataFrame, events: pl.DataFrame | None, kind: str = "parquet", **keys: object
) -> Path:
    """Write a log's files and their description, which holds `keys` too. Return the description's path."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    tables = {"rounds": rounds} if events is None else {"rounds": rounds, "events": events}
    for name, rows in tables.items():
        getattr(rows, f"write_{kind}")(Path(folder, f"{name}.{kind}"))
    return describe(folder, files={name: f"{name}.{kind}" for name in tables}, **keys)


def write_sample(folder: Path) -> None:
    """The server plays another pi-bak limit than it means to, and one account gives money away."""
    rules = {"mission_rate": 0, "push": "off", "fee_percent": 5, "bankroll": 500_000, "pibak_limit": 6}
    rounds, events = played("matgo", rules, population(80, 8, 2, seed=1, dumps=6), 8, seed=1)
    room = pl.format("R{}", pl.col("match").cast(str).str.zfill(3))
    start = datetime(2026, 3, 2, 18) + pl.col("match") * timedelta(minutes=47) + pl.col("round") * timedelta(minutes=2)
    words = {"stop": "스톱", "nagari": "나가리", "chongtong": "총통", "three_ppeok": "3뻑"}
    rounds.select(
        방=room,
        판=pl.col("round") + 1,
        시각=start.dt.to_string("%F %T"),
        채널=pl.when(pl.col("match") % 3 == 0).then(pl.lit("초보")).otherwise(pl.lit("일반")),
        **{f"유저{seat + 1}": f"player_{seat}" for seat in range(2)},
        선="dealer",
        결과=pl.col("outcome").replace(words),
        승자="winner",
        점수="points",
        **{
            f"{korean}{seat + 1}": f"{name}_{seat}"
            for name, korean in (("net", "손익"), ("balance", "잔액"))
            for seat in range(2)
        },
    ).write_csv(folder / "rounds.csv")
    action = pl.col("event").replace({"floor": "lay", "spend_flip": "skip"})
    text = events.select(room=room, game_no=pl.col("round") + 1, seat="seat", action=action, card="card").write_csv()
    (folder / "events.csv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def write_next_season(folder: Path) -> None:
    """The same people play on, and five points are now enough to stop. Only the results are logged."""
    rules = {"mission_rate": 0, "push": "off", "fee_percent": 5, "bankroll": 500_000, "target_score": 5}
    rounds, _ = played("matgo", rules, population(250, 8, 2, seed=2), 8, seed=2)
    rounds.select("match", "round", "dealer", "outcome", "winner", "points").write_csv(folder / "next-season.csv")


if __name__ == "__main__":
    write_sample(Path(sys.argv[1]))
    write_next_season(Path(sys.argv[1]))
