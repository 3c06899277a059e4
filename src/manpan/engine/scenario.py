"""Writing rounds that were played as a scenario, which `replay` can play again."""

from collections.abc import Iterable, Sequence

from manpan.base.files import Json
from manpan.engine.game import Game
from manpan.engine.notation.entries import Entry
from manpan.engine.settings.setting import RuleSet


def written_round(
    game: Game, rules: RuleSet, log: Sequence[Entry], pack: Iterable[int] | None = None
) -> dict[str, object]:
    """One round of a scenario, from its log. Without `pack`, the order of the cards is read from the log too."""
    notation = game.notation
    cards = (entry.card for entry in log if entry.event in notation.PACK_EVENTS) if pack is None else pack
    return {
        "deck": [game.pack.spell(card)[0] for card in cards],
        **notation.stated(log, rules),
        "moves": notation.answers(log),
    }


def written_match(game: Game, rules: RuleSet, name: str, match_rounds: int, rounds: list[dict[str, object]]) -> Json:
    return {
        "name": name,
        "game": game.name,
        "rules": game.differences(rules),
        "match_rounds": match_rounds,
        "rounds": rounds,
    }
