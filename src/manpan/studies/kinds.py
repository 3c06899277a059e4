"""Each kind of study folder, and how its report is written again."""

from manpan.studies import balance, chart, chart_report, compare, tune

REPORTS = {
    balance.KIND: balance.report_again,
    chart.KIND: chart_report.report_again,
    compare.KIND: compare.report_again,
    tune.KIND: tune.report_again,
}
