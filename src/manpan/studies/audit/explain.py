"""Finding the one setting whose other value explains every wrong round.

Each likely value of each setting is tried on a few wrong rounds. Those that pass are then tried on the whole log.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from manpan.engine.core.logged import Fault
from manpan.engine.settings.setting import Setting
from manpan.simulate.workers import Workers
from manpan.stats.moments import Values
from manpan.store.folder import RunFolder
from manpan.store.imported import FAULT
from manpan.studies.audit.evidence import Evidence, in_order
from manpan.studies.audit.money import money_in
from manpan.studies.audit.settlements import Checked, is_surely_wrong

Change = tuple[str, Any]
_SAMPLED, _NEAR, _MOST_KEPT = 6, 10, 4


def _of_the_rules(faults: Values) -> Values:
    """Mark the faults that other rules could remove. No rule makes up for a card that comes twice."""
    return np.asarray((faults == Fault.FOREIGN_CARD) | (faults >= Fault.BAD_DEAL))


def troubled(checked: Checked, wrong: bool) -> Values:
    """Mark the rounds to be explained: the wrong ones if the log has any, and otherwise those that break the rules."""
    return checked.wrong if wrong else _of_the_rules(checked.faults)


def _sample(checked: Checked, wrong: bool) -> Evidence:
    """Take a few troubled rounds, each with the rounds before it in its sitting."""
    rounds = checked.evidence.rounds["round"].to_numpy()
    rows, kept = np.flatnonzero(troubled(checked, wrong)), np.zeros(len(rounds), bool)
    for row in rows[np.argsort(rounds[rows], kind="stable")[:_SAMPLED]]:
        kept[row - rounds[row] : row + 1] = True
    return checked.evidence.where(kept)


def _clues(checked: Checked) -> tuple[set[float], set[float]]:
    """Read clues off the wrong rounds: amounts that may be a limit or a fee, and ratios to the rules' figures."""
    both = checked.differences.select(pl.col("logged", "by_the_rules").cast(pl.Float64, strict=False).abs())
    pairs = both.drop_nulls().rows()
    amounts, ratios = {logged for logged, _ in pairs}, {logged / ruled for logged, ruled in pairs if ruled}
    if checked.evidence.gives("seats", "net"):
        nets = checked.evidence.where(checked.wrong).by_seat(pl.col("net").fill_null(0))
        lost = (-nets).clip(0)
        amounts |= {*lost.max(axis=1).tolist(), *(-100 * nets.sum(axis=1) / lost.sum(axis=1).clip(1)).tolist()}
    return amounts | {each / checked.evidence.plan.rules["point_value"] for each in amounts}, ratios


def _other_values(setting: Setting, stated: Any, amounts: set[float], ratios: set[float]) -> list[Any]:
    """The values to try for a setting, the nearest to the stated one first."""
    if not setting.numeric:
        return [each for each in setting.choices or [False, True] * (type(stated) is bool) if each != stated]
    digits = (0, 1, 2) if isinstance(setting.default, float) else (None,)
    near = [stated + step for step in range(-_NEAR, _NEAR + 1)] + [setting.default, setting.low, 2 * stated, stated / 2]
    guesses = [*near, *(stated * each for each in ratios), *(amounts if setting.high > 4 * _NEAR else ())]
    values = {round(each, places) for each in guesses if setting.low <= each <= setting.high for places in digits}
    return sorted(values - {stated}, key=lambda each: (each != round(each), abs(each - stated), each))


def _fits(evidence: Evidence, change: Change, wrong: bool) -> bool:
    """Whether the change leaves nothing to explain, and spoils no round that could be replayed before."""
    if wrong and is_surely_wrong(evidence.under(dict([change]))):
        return False
    checked, size = Checked.of(evidence.under(dict([change]))), len(evidence.rounds)
    was_sound = evidence.rounds[FAULT].is_null().to_numpy() if FAULT in evidence.rounds else np.ones(size, bool)
    return not (checked.wrong.any() or troubled(checked, wrong).any() or checked.faults[was_sound].any())


def _leeway(evidence: Evidence) -> int:
    if evidence.logged or not evidence.gives("seats", "net"):
        return 0
    return int(money_in(evidence, evidence.plan.game.checks(evidence.plan.rules)).leeway.sum())


def _screened(checked: Checked, wrong: bool) -> Iterator[Change]:
    plan, sample = checked.evidence.plan, _sample(checked, wrong)
    clues = _clues(Checked.of(sample.under({})))
    for name, setting in plan.game.rules.declared().items():
        for value in _other_values(setting, plan.rules[name], *clues):
            if plan.game.seats({**plan.rules, name: value}) == plan.seats and _fits(sample, (name, value), wrong):
                # A setting that only makes more payments possible, such as a pot, explains nothing.
                yield from [(name, value)] * (_leeway(sample.under({name: value})) <= _leeway(sample))


def explanations(workers: Workers, folder: RunFolder, first: Checked, wrong: bool) -> list[Change]:
    """List the changes that each explain the whole log, one for each setting. `first` is a piece with trouble in it."""
    alive = [change for change in _screened(first, wrong) if _fits(first.evidence, change, wrong)]
    alive.sort(key=lambda each: sum(other[0] == each[0] for other in alive))  # The most exact comes first.
    if alive := alive[:_MOST_KEPT]:
        for _, unfit in in_order(
            workers, folder, lambda each: [one for one in [*alive] if not _fits(each, one, wrong)]
        ):
            alive[:] = [change for change in alive if change not in unfit]
            if not alive:
                break
    return [change for place, change in enumerate(alive) if change[0] not in dict(alive[:place])]
