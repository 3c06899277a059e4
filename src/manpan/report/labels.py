"""Words that several reports use."""

from manpan.base.text import Text, Words, language
from manpan.engine.metrics.measures import Unit
from manpan.report.numbers import Amount

FIGURE, OUT_OF, STRATEGY = Text("Figure", "항목"), Text("Out of", "대상"), Text("Strategy", "전략")
SETTING, VALUE, MEANING = Text("Setting", "설정"), Text("Value", "값"), Text("Meaning", "뜻")
NOTE = Text("Note", "비고")
EDGE = Text("Edge per round", "판당 우위")
EDGE_AXIS = Text("points a round (net less the mean net, ÷ point value)", "판당 점수(평균을 뺀 순수익 ÷ 점당 금액)")
TAIL = Text("The tail: wins of at least so many points", "그 점수 이상으로 난 판")
POINTS = Text("Points", "점수")
FAIR = Text("a fair share is {share:.0%}", "공평하면 {share:.0%}")
ROUNDS_PLAYED = Text("Rounds played", "친 판 수")
STRATEGY_FILE = Text("The strategy file is {file}", "전략 파일: {file}")


def percentile(level: float) -> str:
    if level == 0.5:
        return Text("Median", "중앙값")()
    low = Text("{level:g}th percentile", "하위 {level:g}%")
    high = Text("{level:g}th percentile", "상위 {level:.4g}%")
    return low(level=100 * level) if level < 0.5 else high(level=100 * (1 - level if language() == "ko" else level))


def uncapitalised(words: Words) -> str:
    """Make a title fit the middle of a sentence."""
    return str(words)[:1].lower() + str(words)[1:]


def axis_title(amount: Amount, basis: Words) -> str:
    share = Text("{unit}, out of {basis}", "{unit} ({basis} 가운데)")
    mean = Text("{unit}, over {basis}", "{unit} ({basis} 평균)")
    return (share if amount.unit in (Unit.SHARE, Unit.PORTION) else mean)(unit=amount.axis, basis=basis)


def band_label(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,}–{high:,}"
