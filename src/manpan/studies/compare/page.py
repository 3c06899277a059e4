"""The report on a comparison."""

from pathlib import Path

from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.measures import WINS, Unit
from manpan.report import pictures
from manpan.report.about import STRATEGY, about, contest_title, size_in_words, skew_caution, subtitle, unfinished
from manpan.report.document import Document, Part, Section, Table
from manpan.report.notables import notable_rounds, notables_section
from manpan.report.numbers import Amount
from manpan.report.result import Result, publish
from manpan.stats.estimate import ALPHA
from manpan.studies.compare.design import Pair
from manpan.studies.compare.measure import PARTS, Standings

EDGE = Text("Edge per round", "판당 우위")
EDGE_AXIS = Text("points a round (net money ÷ point value)", "판당 점수(순수익 ÷ 점당 금액)")
_OPPONENT = Text("Opponent", "상대")
_PARTS = (
    Text("winning more often", "더 자주 이김"),
    Text("winning bigger", "더 크게 이김"),
    Text("losing smaller", "더 작게 짐"),
    Text("rounds without a winner", "승자 없는 판"),
)


class _Report:
    def __init__(self, standings: Standings) -> None:
        self._standings, self._study, self._plan = standings, standings.comparison, standings.comparison.plan
        self._p_values = standings.p_values()
        labels = [player.label for player in self._study.players]
        self._names = [
            f"{label} #{number + 1}" if labels.count(label) > 1 else label for number, label in enumerate(labels)
        ]

    def _edge(self, who: Pair | int) -> Amount:
        return Amount(self._standings.edge(who), Unit.POINTS, change=True)

    def _part(self, pair: Pair, name: str) -> Amount:
        return Amount(self._standings.parts(pair)[name], Unit.POINTS, change=True)

    def _win_rate(self, pair: Pair) -> Amount:
        return Amount(self._standings.win_rate(pair), Unit.SHARE)

    def _title(self, pair: Pair) -> str:
        return Text("{a} against {b}", "{a} 대 {b}")(a=self._names[pair[0]], b=self._names[pair[1]])

    def _winner(self, pair: Pair) -> int | None:
        return pair[(self._standings.fit(pair).value or 0) < 0] if self._p_values[pair] < ALPHA else None

    def _verdict(self, pair: Pair) -> str:
        fit, plan, more = self._standings.fit(pair), self._plan, self._standings.matches_to_tell(pair)
        words: Json = {
            "a": self._names[pair[0]],
            "b": self._names[pair[1]],
            "edge": self._edge(pair),
            "wins": self._win_rate(pair),
        }
        if plan.seats > 2:
            words["b"] = Text("a table of {b}", "{b} {n}명")(n=plan.seats - 1, **words)
        if (winner := self._winner(pair)) is not None:
            ahead = Text(
                "{a} beats {b}: its edge is {edge} a round, and it wins {wins} of the rounds with a winner.",
                "{a} 쪽이 {b}보다 낫습니다. 판당 우위는 {edge}, 승자가 있는 판에서의 승률은 {wins}입니다.",
            )
            behind = Text(
                "{a} loses to {b}: its edge is {edge} a round, and it wins {wins} of the rounds with a winner.",
                "{a} 쪽이 {b}보다 못합니다. 판당 우위는 {edge}, 승자가 있는 판에서의 승률은 {wins}입니다.",
            )
            return (ahead if winner == pair[0] else behind)(**words)
        if fit.error == 0 and fit.value == 0:
            same = Text("{a} and {b} showed no difference in {size}.", "{a}, {b}: {size}에서 차이가 전혀 없었습니다.")
            return same(size=size_in_words(plan, self._standings.matches), **words)
        unclear = Text(
            "Cannot tell {a} from {b}: the edge is {edge} a round.",
            "{a}, {b}: 우열을 가릴 수 없습니다. 판당 우위는 {edge}입니다.",
        )
        needed = Text(
            " If that edge is real, about {rounds:,} more rounds in each seating would show it.",
            " 이 차이가 실제라면 자리마다 약 {rounds:,}판을 더 쳐야 드러납니다.",
        )
        return unclear(**words) + (needed(rounds=int(float(f"{more * plan.match_rounds:.2g}"))) if more else "")

    def _source(self, pair: Pair) -> str:
        parts = ", ".join(f"{title} {self._part(pair, name)}" for name, title in zip(PARTS[:3], _PARTS, strict=False))
        return Text("Where the edge of {a} comes from: {parts}.", "{a} 쪽 우위의 내역: {parts}.")(
            a=self._names[pair[0]], parts=parts
        )

    def findings(self) -> list[str]:
        pairs, found = self._study.pairs(), []
        if len(self._names) > 2:
            ranked = " > ".join(self._names[number] for number in self._standings.ranking())
            text = Text(
                "By mean edge over the others: {ranked}. "
                "The verdicts below are corrected for {n} comparisons by Holm's method.",
                "평균 우위 순: {ranked}. 아래 판정은 비교 {n}개에 대해 홀름 방법으로 보정했습니다.",
            )
            found.append(text(ranked=ranked, n=len(pairs)))
        for pair in pairs:
            found += [
                self._verdict(pair),
                *[self._source(pair)] * (len(self._names) == 2 and self._winner(pair) is not None),
            ]
        if self._study.until_decided:
            text = Text(
                "Play stopped after {size}, with a cap of {cap:,}. The intervals allow for the repeated looks.",
                "{size}까지 치고 멈췄습니다(상한 {cap:,}). 구간은 중간에 여러 번 확인한 것을 감안한 값입니다.",
            )
            found.append(text(size=size_in_words(self._plan, self._standings.matches), cap=self._plan.matches))
        return found

    def pairs_table(self) -> Table:
        undecided = Text("cannot tell", "판정 불가")
        rows = [
            (
                *(self._names[number] for number in pair),
                self._edge(pair),
                self._win_rate(pair),
                undecided if (winner := self._winner(pair)) is None else self._names[winner],
            )
            for pair in self._study.pairs()
        ]
        head = (STRATEGY, _OPPONENT, EDGE, Text("Win rate", "승률"), Text("Better", "더 나은 쪽"))
        note = Text(
            "Each deal is played once with the strategy in every seat and its opponent in the others. "
            "The edge is its net money "
            "over all rounds, in points. The win rate is out of {wins}; an even one is {even:.0%}.",
            "같은 패를 그 전략이 모든 자리에 한 번씩 앉아 칩니다. 우위는 전체 판의 순수익을 점수로 나타낸 값입니다. "
            "승률의 분모는 {wins}이며, 대등하면 {even:.0%}입니다.",
        )
        return Table("pairs", Text("Each pair", "맞대결"), head, rows, note(wins=WINS.name, even=1 / self._plan.seats))

    def _ranking(self) -> list[Part]:
        order, title = self._standings.ranking(), Text("Mean edge over the others", "다른 전략들에 대한 평균 우위")
        cells, doubtful = {}, set()
        for a, b in self._study.pairs():
            own = self._edge((a, b))
            mirrored = {(b, a): Amount(-own.estimate, own.unit, change=True)} if self._plan.seats == 2 else {}
            for (row, column), amount in {(a, b): own, **mirrored}.items():
                cells[self._names[row], self._names[column]] = amount
                doubtful |= {(self._names[row], self._names[column])} if self._winner((a, b)) is None else set()
        names = [self._names[number] for number in order]
        grid = pictures.Grid(Text("Hatched: cannot tell", "빗금: 판정 불가"), names, names, cells, frozenset(doubtful))
        rows = [(rank, self._names[number], self._edge(number)) for rank, number in enumerate(order, 1)]
        return [
            Table("ranking", title, (Text("Rank", "순위"), STRATEGY, EDGE), rows),
            *pictures.heat_map(
                "matrix",
                Text("Each row's edge over each column", "행의 전략이 열의 전략에 갖는 우위"),
                grid,
                STRATEGY,
                _OPPONENT,
                str(EDGE_AXIS),
            ),
        ]

    def _sources(self) -> list[Part]:
        pairs, title = self._study.pairs(), Text("The parts of each edge", "우위의 구성")
        series = {
            str(words): {self._title(pair): self._part(pair, name) for pair in pairs}
            for name, words in zip(PARTS[:3], _PARTS, strict=False)
        }
        rows = [(self._title(pair), *(self._part(pair, name) for name in PARTS)) for pair in pairs]
        note = Text(
            "The parts add up to the edge. Wins and losses are measured against an ordinary win: "
            "the mean when the opponent plays itself.",
            "구성 요소를 모두 더하면 우위가 됩니다. 이기고 진 크기는 상대끼리 칠 때의 평균적인 한 판과 견주었습니다.",
        )
        return [
            *pictures.dots("parts", title, series, str(EDGE_AXIS)),
            Table("parts", title, (Text("Pair", "대결"), *_PARTS), rows, note),
        ]

    def _cautions(self) -> list[str]:
        found = skew_caution(
            [self._title(pair) for pair in self._study.pairs() if self._standings.fit(pair).too_skewed]
        )
        if not self._study.yardsticks:
            bare = Text(
                "This folder lacks the error of its ordinary win, so the intervals of the parts are too narrow. "
                "--resume measures it.",
                "이 폴더에는 평균적인 한 판의 오차가 없어 우위 내역의 구간이 실제보다 좁습니다. "
                "--resume 옵션으로 다시 잴 수 있습니다.",
            )
            found.append(str(bare))
        return found

    def document(self, complete: bool) -> Document:
        plan, study = self._plan, self._study
        edges = pictures.dots(
            "edges", EDGE, {"": {self._title(pair): self._edge(pair) for pair in study.pairs()}}, str(EDGE_AXIS)
        )
        specs = [player.stated(plan.game) for player in study.players]
        sections = [
            *[Section(Text("Ranking", "순위"), self._ranking())] * (len(self._names) > 2),
            Section(Text("Edges", "우위"), [*edges, self.pairs_table()]),
            Section(Text("Where the edges come from", "우위의 내역"), self._sources()),
            notables_section(notable_rounds([arm for pair in study.pairs() for arm in self._standings.arms_of(pair)])),
            about(
                plan,
                study.players,
                command_line("compare", *specs, *plan.flags(), *["--until-decided"] * study.until_decided),
            ),
        ]
        return Document(
            contest_title(plan.game, self._names),
            subtitle(plan, self._standings.matches),
            self.findings(),
            sections,
            plan.game.catalogue(plan.rules).glossary,
            [] if complete else [unfinished(self._standings.matches, plan.matches)],
            self._cautions(),
        )

    def _pair_json(self, pair: Pair) -> Json:
        standings, players, winner = self._standings, self._study.players, self._winner(pair)
        more = standings.matches_to_tell(pair) if winner is None else None
        return {
            "a": players[pair[0]].label,
            "b": players[pair[1]].label,
            "edge": standings.edge(pair).to_json(),
            "win_rate": standings.win_rate(pair).to_json(),
            "verdict": self._verdict(pair),
            "winner": None if winner is None else players[winner].label,
            "p_value": self._p_values[pair],
            "parts": {name: part.to_json() for name, part in standings.parts(pair).items()},
            "more_rounds_needed": more and more * self._plan.match_rounds,
            "too_skewed": standings.fit(pair).too_skewed,
        }

    def to_json(self, complete: bool) -> Json:
        standings, players = self._standings, self._study.players
        return {
            "kind": "compare",
            **self._plan.to_json(),
            "strategies": [player.to_json() for player in players],
            "until_decided": self._study.until_decided,
            "complete": complete,
            "matches_played": standings.matches,
            "pairs": [self._pair_json(pair) for pair in self._study.pairs()],
            "ranking": [
                {"strategy": players[n].label, "edge": standings.edge(n).to_json()} for n in standings.ranking()
            ],
        }


def publish_comparison(standings: Standings, folder: Path, complete: bool) -> Result:
    report = _Report(standings)
    return publish(report.document(complete), report.to_json(complete), folder, [report.pairs_table()])
