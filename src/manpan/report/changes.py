"""Telling a reader what became of some figures, for the studies that set one data set beside another."""

from collections.abc import Mapping

from manpan.analysis.changes import Changes
from manpan.base.text import Text, Words
from manpan.engine.metrics.catalogue import Catalogue
from manpan.engine.metrics.measures import PERCENTAGES, Measure, Unit
from manpan.engine.metrics.seating import ZERO_RATE
from manpan.report.labels import uncapitalised
from manpan.report.numbers import Amount, Judged

MONEY = "money_per_round"
DECIDING = {
    MONEY: Text("Payouts a round", "판당 오가는 돈"),
    ZERO_RATE: Text("Risk of reaching 0", "잔액 0 위험"),
    "mean_turns": Text("Round length", "판의 길이"),
    "dealer_win_rate": Text("Dealer's win rate", "선의 승률"),
}
"""The figures on which a change of rules is decided, with their short titles."""
CHANGE, WAS = Text("Change", "변화"), Text("was {was}", "기준 {was}")
CORRECTED = Text(
    "Findings are corrected for {n:,} comparisons by Holm's method. A clear change of under 2% of a figure is left to "
    "the tables.",
    "결과는 비교 {n:,}개에 대해 홀름 방법으로 보정했습니다. 분명하더라도 그 수치의 2%가 안 되는 변화는 표에만 "
    "적었습니다.",
)
_SAME, _UNCLEAR = Text("much the same", "거의 같음"), Text("unclear", "불분명")
_NEVER = Text("never seen", "한 번도 없음")


def judged(changes: Changes, name: str, measure: Measure) -> Judged:
    """A figure with a few words on its change. A share's change is in percentage points, and an amount's in percent."""
    now, delta = changes.estimate(name), changes.change(name).value or 0
    if not changes.matters(name):
        verdict = _SAME if changes.stays(name) else _UNCLEAR if now.value or delta else _NEVER
        return Judged(now, measure.unit, verdict=str(verdict))
    was = (now.value or 0) - delta
    size = Amount(changes.change(name), measure.unit, True).brief.lstrip("+-")
    size = f"{abs(delta / was):,.0%}" if was > 0 and measure.unit not in PERCENTAGES else size
    return Judged(now, measure.unit, verdict=f"{'▲' if delta > 0 else '▼'} {size}", trend=1 if delta > 0 else -1)


def mark_of(changes: Changes, name: str) -> Words:
    """The note beside a change in a table of all the figures."""
    if name not in changes.clear:
        return ""
    return Text("clear", "분명함") if changes.matters(name) else Text("clear, but small", "분명하지만 작음")


def from_to(was: Amount, now: Amount) -> Mapping[str, str]:
    """Two values for a sentence, with more digits if they would otherwise look the same."""
    return {"was": was.value, "now": now.value} if was.brief == now.brief else {"was": was.brief, "now": now.brief}


def movement(catalogue: Catalogue, measure: Measure, was: Amount, now: Amount, basis: bool = True) -> str:
    """Say that a figure rises or falls, as the main clause of a sentence."""
    rises = Text("{subject} rises from {was} to {now}{of}", "{subject}이 {was}에서 {now}으로 오릅니다{of}")
    falls = Text("{subject} falls from {was} to {now}{of}", "{subject}이 {was}에서 {now}으로 내려갑니다{of}")
    of = Text(" of {basis}", "({basis} 기준)")(basis=measure.basis.name) if basis and measure.unit is Unit.SHARE else ""
    subject = uncapitalised(catalogue.subjects.get(measure.name, measure.title))
    return (rises if now.scaled[0] > was.scaled[0] else falls)(subject=subject, of=of, **from_to(was, now))
