"""The pictures of a balance study."""

from collections.abc import Mapping

from manpan.analysis.points import point_bands
from manpan.base.text import Text
from manpan.engine.metrics.measures import WINS, Unit
from manpan.jobs.variants import Variant
from manpan.optimise.varied import BASELINE
from manpan.report import heat, pictures
from manpan.report.changes import MONEY
from manpan.report.document import Picture, Series, when
from manpan.report.labels import POINTS, TAIL, axis_title
from manpan.report.names import settings_in_words
from manpan.report.numbers import Amount
from manpan.studies.balance.findings import PANELS, Findings
from manpan.studies.balance.measure import SKILL, SKILL_SHARE

_PICTURED = (MONEY, "mean_points", "dealer_win_rate", "dealer_net")
_TAILS_DRAWN, _MOST_LINES, _MOST_ROWS, _LEAD_ROWS = 5, 7, 60, 6


def _title_noting_cut(title: str, cut: Text, drawn: int, size: int) -> str:
    return title if size <= drawn else cut(title=title, n=drawn, all=size)


class Pictures:
    def __init__(self, findings: Findings) -> None:
        self._findings, self._design, self._plan = findings, findings.design, findings.design.plan
        self._measures = findings.measures
        self.pictured = [*_PICTURED, *when(self._plan.match_rounds > 1, findings.risk)]
        self.everywhere = [key for key in self.pictured if key in findings.headline or key == findings.risk]
        """The figures that are drawn for every panel of players."""
        self.everyone = [BASELINE, *findings.order]

    def lead(self, key: str) -> list[Picture]:
        findings = self._findings
        if findings.solution:
            return findings.solution.lead()
        by_size = sorted(
            findings.order,
            key=lambda name: -abs(findings.amount(name, key).scaled[0] - findings.amount(BASELINE, key).scaled[0]),
        )
        line = {
            findings.label(name): findings.amount(name, key)
            for name in self.everyone
            if name in (BASELINE, *by_size[: _LEAD_ROWS - 1])
        }
        return pictures.rows("answer", self._measures[key].title, {"": line}, self._axis(key, False))

    def change_title(self, key: str) -> str:
        return Text("Change: {title}", "변화: {title}")(title=self._measures[key].title)

    def _axis(self, key: str, change: bool) -> str:
        findings = self._findings
        return axis_title(
            findings.change(BASELINE, key) if change else findings.amount(BASELINE, key), self._measures[key].basis.name
        )

    def forests(self) -> list[Picture]:
        """Draw a forest plot for each main figure, with a row for each variant's change and its interval."""
        findings, parts = self._findings, []
        for key in self.everywhere:
            shown = self._most_extreme(key)
            series = {
                str(PANELS[panel]) if len(findings.panels) > 1 else "": {
                    findings.label(name): findings.change(name, key, panel) for name in shown
                }
                for panel in findings.panels
            }
            cut = Text(
                "{title} (the {n} highest and lowest of {all:,} variants; the table has all)",
                "{title} (변형 {all:,}개 가운데 가장 높거나 낮은 {n}개. 전체는 표 참고)",
            )
            title = _title_noting_cut(self.change_title(key), cut, len(shown), len(findings.order))
            parts += pictures.rows(f"forest_{key}", title, series, self._axis(key, True))
        return parts

    def _most_extreme(self, key: str) -> list[str]:
        """Choose the variants with the highest and lowest changes, as many as a picture holds, in report order."""
        findings = self._findings
        changes = {
            name: [findings.change(name, key, panel).estimate.value or 0 for panel in findings.panels]
            for name in findings.order
        }
        highest = sorted(changes, key=lambda name: -max(changes[name]))[: _MOST_ROWS // 2]
        lowest = sorted((name for name in changes if name not in highest), key=lambda name: min(changes[name]))
        return [name for name in findings.order if name in (*highest, *lowest[: _MOST_ROWS // 2])]

    def sweeps(self) -> list[Picture]:
        findings, declared = self._findings, self._plan.game.rules.declared()
        parts: list[Picture] = []
        for setting, values in self._design.sweeps.items():
            others = {name: value for name, value in self._plan.rules.items() if name != setting}
            # In a grid, this setting gets one line for each combination of the other settings' values.
            lines: dict[str, dict[float, str]] = {}
            for name, variant in findings.variants.items():
                if variant.name is None and (setting in variant.rules or (name == BASELINE and not self._design.grid)):
                    rest = settings_in_words(
                        self._plan.game, {key: value for key, value in variant.rules.items() if key in others}
                    )
                    lines.setdefault(rest, {})[variant.rules.get(setting, self._plan.rules[setting])] = name  # type: ignore[index]
            if not declared[setting].numeric or len({*values, self._plan.rules[setting]}) < 2:
                continue
            panels = [
                pictures.Plot(
                    self._measures[key].title,
                    self._axis(key, False),
                    {
                        rest: {x: findings.amount(line[x], key) for x in sorted(line)}
                        for rest, line in list(lines.items())[:_MOST_LINES]
                    },
                )
                for key in (*self.pictured[:4], SKILL.name, *self.pictured[4:])
            ]
            title = self._plan.game.rules.title_of(setting)
            cut = Text("{title} (the first {n} of {all:,} lines)", "{title} (선 {all:,}개 가운데 처음 {n}개)")
            heading = _title_noting_cut(f"{title}: {declared[setting].help}", cut, _MOST_LINES, len(lines))
            parts += pictures.curves(f"sweep_{setting}", heading, title, panels)
        return parts

    def grids(self) -> list[Picture]:
        findings, sweeps, game = self._findings, self._design.sweeps, self._plan.game
        if not self._design.grid or len(sweeps) < 2:
            return []
        *downs, across = sweeps

        def worded(variant: Variant, setting: str) -> str:
            return game.rules.declared()[setting].worded(variant.rules[setting])

        placed = {
            (", ".join(worded(variant, setting) for setting in downs), worded(variant, across)): name
            for name, variant in findings.variants.items()
            if variant.name is None and name != BASELINE
        }
        rows, columns = (list(dict.fromkeys(places)) for places in zip(*placed, strict=True))
        titles = {setting: str(game.rules.title_of(setting)) for setting in sweeps}
        parts: list[Picture] = []
        for key in self.pictured:
            cells = {place: findings.change(name, key) for place, name in placed.items()}
            unclear = frozenset(place for place, name in placed.items() if key not in findings.main[name].clear)
            grid = heat.Grid(Text("Hatched: no clear change", "빗금: 분명한 변화 없음"), rows, columns, cells, unclear)
            down = ", ".join(titles[setting] for setting in downs)
            parts += heat.heat_map(
                f"grid_{key}", self.change_title(key), grid, down, titles[across], self._axis(key, True)
            )
        return parts

    def tails(self) -> list[Picture]:
        findings = self._findings
        steps = [band.start for band in point_bands(*(each.points for each in findings.main.values()))]
        series: Series = {
            findings.label(name): {
                step: Amount(findings.main[name].points.at_least(step), Unit.SHARE) for step in steps
            }
            for name in (BASELINE, *findings.ranked[:_TAILS_DRAWN])
        }
        panel = pictures.Plot("", axis_title(findings.amount(BASELINE, "dealer_win_rate"), WINS.name), series)
        cut = Text(
            "{title} (the {n} of {all:,} variants that change money most)",
            "{title} (변형 {all:,}개 가운데 돈을 가장 많이 바꾸는 {n}개)",
        )
        title = _title_noting_cut(str(TAIL), cut, _TAILS_DRAWN, len(findings.ranked))
        return pictures.curves("tails", title, POINTS, [panel], log=True)

    def ranking(self, title: Text, shares: Mapping[str, Amount]) -> list[Picture]:
        findings = self._findings
        places = list(shares)
        ends = {*places[: _MOST_ROWS // 2], *places[-_MOST_ROWS // 2 :]}
        series = {"": {findings.label(name): share for name, share in shares.items() if name in ends}}
        return pictures.rows("skill_ranking", title, series, self._axis(SKILL_SHARE.name, False))
