"""Words that several reports use."""

from manpan.base.text import Text
from manpan.engine.measures import Unit
from manpan.report.document import Words
from manpan.report.numbers import Amount

FIGURE, OUT_OF, STRATEGY = Text("Figure", "항목"), Text("Out of", "분모"), Text("Strategy", "전략")
SETTING, VALUE, MEANING = Text("Setting", "설정"), Text("Value", "값"), Text("Meaning", "뜻")
NOTE = Text("Note", "비고")
EDGE = Text("Edge per round", "판당 우위")
EDGE_AXIS = Text("points a round (net less the mean net, ÷ point value)", "판당 점수(평균을 뺀 순수익 ÷ 점당 금액)")
TAIL = Text("The tail: wins of at least so many points", "꼬리: 그 점수 이상인 판")
POINTS = Text("Points", "점수")
PERCENTILE = Text("{level:g}th percentile", "{level:g}백분위수")


def axis_title(amount: Amount, basis: Words) -> str:
    share, mean = (
        Text("{unit}, out of {basis}", "{unit} (분모: {basis})"),
        Text("{unit}, over {basis}", "{unit} ({basis} 평균)"),
    )
    return (share if amount.unit in (Unit.SHARE, Unit.PORTION) else mean)(unit=amount.axis, basis=basis)


def band_label(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,}–{high:,}"
