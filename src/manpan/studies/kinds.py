"""Each kind of study folder, and how its report is written again."""

from manpan.studies.balance import study as balance
from manpan.studies.chart import study as chart
from manpan.studies.compare import study as compare
from manpan.studies.tune import study as tune

REPORTS = {
    "balance": balance.report_again,
    "chart": chart.report_again,
    "compare": compare.report_again,
    "tune": tune.report_again,
}
