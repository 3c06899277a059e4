"""The options of `ask`, apart from the run folder."""

from manpan.base.options import Option, path, word, words
from manpan.base.text import Text

MEASURE = word(
    "measure",
    "EXPR",
    Text("What to take the mean of, in SQL: wins, net, 'goes >= 3'.", "평균을 낼 SQL 식. 예: wins, net, 'goes >= 3'."),
)
BY = words(
    "by", "EXPR", Text("Group the rows by this. Repeatable.", "이 식의 값으로 나눕니다. 여러 번 줄 수 있습니다.")
)
WHERE = word("where", "EXPR", Text("Count only the rows where this holds.", "이 조건에 맞는 행만 셉니다."))
QUANTILE = words(
    "quantile",
    "LEVEL,...",
    Text(
        "Also give these quantiles, as in 0.5,0.99 or median or 90%. Repeatable.",
        "이 분위수도 구합니다. 예: 0.5,0.99 또는 중앙값 또는 90%. 여러 번 줄 수 있습니다.",
    ),
)
PAGE_FOLDER = Option(
    "out",
    path,
    "DIR",
    Text("A new folder for the page (under the run's asked/).", "페이지를 쓸 새 폴더 (실행 폴더의 asked/ 아래)."),
)
