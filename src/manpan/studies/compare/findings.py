"""What a comparison found, in sentences and as JSON."""

from itertools import pairwise

from manpan.base.files import Json
from manpan.base.names import distinct
from manpan.base.text import Text
from manpan.engine.metrics.measures import Unit
from manpan.jobs.sizing import EXTENDED
from manpan.report.about import size_in_words
from manpan.report.document import when
from manpan.report.names import player_names
from manpan.report.numbers import Amount, more_play, roughly
from manpan.studies.compare.design import Pair
from manpan.studies.compare.measure import PARTS, Standings

PART_TITLES = (
    Text("winning more often", "더 자주 이김"),
    Text("winning bigger", "더 크게 이김"),
    Text("losing smaller", "더 작게 짐"),
    Text("rounds without a winner", "승자 없는 판"),
)
_BY_EDGE, _BY_RATING = Text("By mean edge over the others", "평균 우위 순"), Text("By rating", "레이팅 순")


class Findings:
    def __init__(self, standings: Standings) -> None:
        self.standings, self._design, self._plan = standings, standings.comparison, standings.comparison.plan
        labels = [player.label for player in self._design.players]
        numbered = (
            f"{label} #{number}" if labels.count(label) > 1 else label for number, label in enumerate(labels, 1)
        )
        self.names = player_names(self._plan.game, distinct(numbered))

    def edge(self, who: Pair | int) -> Amount:
        return Amount(self.standings.edge(who), Unit.POINTS, change=True)

    def plain_edge(self, pair: Pair) -> Amount:
        return Amount(self.standings.plain_edge(pair), Unit.POINTS, change=True)

    def net(self, pair: Pair) -> Amount:
        return Amount(self.standings.net(pair), Unit.POINTS, change=True)

    def part(self, pair: Pair, name: str) -> Amount:
        return Amount(self.standings.parts(pair)[name], Unit.POINTS, change=True)

    def win_rate(self, who: Pair | int) -> Amount:
        return Amount(self.standings.win_rate(who), Unit.SHARE)

    def money(self, pair: Pair) -> Amount:
        """A pair's edge in won."""
        edge, value = self.standings.edge(pair), self._plan.rules["point_value"]
        return Amount(edge.scaled(value), Unit.WON, change=True)

    def opponents(self, number: int) -> str:
        """Name those that a strategy has played."""
        if not self._design.gauntlet:
            others = [name for place, name in enumerate(self.names) if place != number]
        else:
            others = self.names[:1] if number else self.names[1:]
        return ", ".join(others)

    def title(self, pair: Pair) -> str:
        return Text("{a} against {b}", "{a} 대 {b}")(a=self.names[pair[0]], b=self.names[pair[1]])

    def _verdict(self, pair: Pair) -> str:
        statistic, plan, more = self.standings.statistic(pair), self._plan, self.standings.matches_to_tell(pair)
        words: dict[str, object] = {
            "a": self.names[pair[0]],
            "b": self.names[pair[1]],
            "edge": self.edge(pair),
            "size": self.edge(pair).brief.lstrip("+-"),
            "money": self.money(pair).brief.lstrip("+-"),
            "wins": self.win_rate(pair).brief,
        }
        if plan.seats > 2:
            words["b"] = Text("a table of {b}", "{b} {n}명")(n=plan.seats - 1, **words)
        if (winner := self.standings.winner(pair)) is not None:
            ahead = Text(
                "{a} beats {b} by {size} ({money}) a round, with a win rate of {wins}.",
                "{a} 쪽이 {b}보다 판당 {size}({money}) 앞서며, 승률은 {wins}입니다.",
            )
            behind = Text(
                "{a} loses to {b} by {size} ({money}) a round, with a win rate of {wins}.",
                "{a} 쪽이 {b}보다 판당 {size}({money}) 뒤지며, 승률은 {wins}입니다.",
            )
            return (ahead if winner == pair[0] else behind)(**words)
        if statistic.error == 0 and statistic.value == 0:
            same = Text("{a} and {b} showed no difference in {size}.", "{a}, {b}: {size}에서 차이가 전혀 없었습니다.")
            return same(**words | {"size": size_in_words(plan, self.standings.matches)})
        unclear = Text(
            "Cannot tell {a} from {b}: the edge is {edge} a round, and the win rate {wins}.",
            "{a}, {b}: 우열을 가릴 수 없습니다. 판당 우위는 {edge}, 승률은 {wins}입니다.",
        )
        needed = Text(
            " If that edge is real, about {rounds:,} more rounds in each seating would show it.",
            " 이 차이가 실제라면 자리마다 약 {rounds:,}판을 더 쳐야 드러납니다.",
        )
        return unclear(**words) + (needed(rounds=int(roughly(more * plan.match_rounds))) if more else "")

    def _source(self, pair: Pair) -> str:
        parts = ", ".join(
            f"{title} {self.part(pair, name).brief}" for name, title in zip(PARTS[:3], PART_TITLES, strict=False)
        )
        text = Text("Where the edge of {a} comes from{how}: {parts}.", "{a} 쪽 판당 손익의 내역{how}: {parts}.")
        how = Text(", as played", "(실제로 친 그대로)") if self._design.adjust_luck else ""
        return text(a=self.names[pair[0]], how=how, parts=parts)

    def _luck(self, pair: Pair) -> str:
        text = Text(
            "That edge has the luck of the cards taken off. As played, it was {plain}.",
            "이 우위는 패의 운을 뺀 값입니다. 실제로 친 그대로는 {plain}입니다.",
        )
        return text(plain=self.plain_edge(pair).brief)

    def _ranking(self) -> list[str]:
        order = self.standings.ranking()
        first = Text(
            "{name} ranks first of {n}, at {standing} a round and a win rate of {wins} against {others}.",
            "{n}개 가운데 1위는 {name} 전략으로, {others} 상대로 판당 {standing}, 승률 {wins}입니다.",
        )
        unclear = Text(
            "Cannot tell which of {n} ranks first: it could be {names}.",
            "{n}개 가운데 어느 것이 1위인지 가릴 수 없습니다. 후보: {names}.",
        )
        rivals = [self.names[each] for each in order if not self.standings.is_ahead(order[0], each)]
        signs = [" > " if self.standings.is_ahead(*pair) else " ? " for pair in pairwise(order)]
        listed = "".join(sign + self.names[each] for sign, each in zip(["", *signs], order, strict=True))
        key = Text(
            " A ? marks an order that this much play cannot show.", " ?는 이 판 수로는 순서를 가릴 수 없다는 뜻입니다."
        )
        if self._design.gauntlet:
            unmet = Text(
                " The others did not play each other, so their order follows from their results against {name}.",
                " 나머지끼리는 치지 않았으므로, 그 순서는 {name} 상대 성적으로 정했습니다.",
            )
            return [f"{_BY_RATING}: {listed}.{unmet(name=self.names[0])}{key if ' ? ' in signs else ''}"]
        return [
            unclear(n=len(order), names=", ".join(rivals))
            if rivals[1:]
            else first(
                name=self.names[order[0]],
                n=len(order),
                standing=self.edge(order[0]).brief,
                wins=self.win_rate(order[0]).brief,
                others=self.opponents(order[0]),
            ),
            f"{_BY_EDGE}: {listed}.{key if ' ? ' in signs else ''}",
        ]

    def _gauntlet(self) -> str:
        """Say how the first strategy fares against each of the others."""
        verdicts = {
            0: Text("beats {names}", "이기는 상대는 {names}"),
            1: Text("loses to {names}", "지는 상대는 {names}"),
            None: Text("cannot be told from {names}", "우열을 가릴 수 없는 상대는 {names}"),
        }
        winners = {self.names[b]: self.standings.winner((a, b)) for a, b in self._design.pairs()}
        named = {key: [name for name, each in winners.items() if (each and 1) == key] for key in verdicts}
        listed = Text("; ", ", ")().join(verdicts[key](names=", ".join(names)) for key, names in named.items() if names)
        return Text("{name} {listed}.", "{name} 전략이 {listed}입니다.")(name=self.names[0], listed=listed)

    def sentences(self) -> list[str]:
        sentences = [*when(self._design.gauntlet, self._gauntlet()), *self._ranking()] if len(self.names) > 2 else []
        net = Text("After fees, {a} makes {net} a round.", "수수료를 빼면 {a} 쪽의 판당 순수익은 {net}입니다.")
        for pair in sorted(self._design.pairs(), key=lambda pair: -abs(self.edge(pair).estimate.value or 0)):
            a = self.names[pair[0]]
            sentences += [self._verdict(pair), *when(self._design.adjust_luck, self._luck(pair))]
            sentences += when(self._plan.rules["fee_percent"], net(a=a, net=self.net(pair).brief))
            if len(self.names) == 2 and self.standings.winner(pair) is not None:
                sentences.append(self._source(pair))
        return sentences

    def methods(self) -> list[str]:
        pairs = len(self._design.pairs())
        corrected = Text(
            "The verdicts are corrected for {n} comparisons by Holm's method.",
            "판정은 비교 {n}개에 대해 홀름 방법으로 보정했습니다.",
        )
        stopped = Text(
            "Play stopped after {size}, with a cap of {cap:,}. The intervals allow for the repeated looks.",
            "{size}까지 치고 멈췄습니다(상한 {cap:,}). 구간은 중간에 여러 번 확인한 것을 감안한 값입니다.",
        )
        size, was = size_in_words(self._plan, self.standings.matches), self._design.sizing.extended_from
        return [
            *when(pairs > 1, corrected(n=pairs)),
            *when(self._design.until_decided, stopped(size=size, cap=self._plan.matches)),
            *([EXTENDED(was=was)] if was and not self._design.until_decided else []),
        ]

    def cautions(self) -> list[str]:
        cautions = more_play({self.title(pair): self.standings.edge(pair) for pair in self._design.pairs()})
        if not self._design.yardstick_sums:
            bare = Text(
                "This folder lacks the error of its ordinary win, so the parts have no intervals. "
                "--resume measures it.",
                "이 폴더에는 평균적인 한 판의 오차가 없어 우위 내역의 구간을 낼 수 없습니다. "
                "--resume 옵션으로 다시 잴 수 있습니다.",
            )
            cautions.append(str(bare))
        return cautions

    def _pair_json(self, pair: Pair) -> Json:
        standings, players, winner = self.standings, self._design.players, self.standings.winner(pair)
        more = standings.matches_to_tell(pair) if winner is None else None
        return {
            "a": players[pair[0]].label,
            "b": players[pair[1]].label,
            "edge": standings.edge(pair).to_json(),
            **({"plain_edge": standings.plain_edge(pair).to_json()} if self._design.adjust_luck else {}),
            "net": standings.net(pair).to_json(),
            "win_rate": standings.win_rate(pair).to_json(),
            "verdict": self._verdict(pair),
            "winner": None if winner is None else players[winner].label,
            "p_value": standings.p_values[pair],
            "parts": {name: part.to_json() for name, part in standings.parts(pair).items()},
            "more_rounds_needed": more and more * self._plan.match_rounds,
            "too_skewed": standings.edge(pair).is_open,
        }

    def to_json(self, complete: bool) -> Json:
        standings, players = self.standings, self._design.players
        return {
            "kind": "compare",
            **self._plan.to_json(),
            "strategies": [player.to_json() for player in players],
            "until_decided": self._design.until_decided,
            "adjust_luck": self._design.adjust_luck,
            "gauntlet": self._design.gauntlet,
            "extended_from": self._design.sizing.extended_from,
            "complete": complete,
            "matches_played": standings.matches,
            "pairs": [self._pair_json(pair) for pair in self._design.pairs()],
            "ranking": [
                {
                    "strategy": players[n].label,
                    "edge": standings.edge(n).to_json(),
                    "win_rate": standings.win_rate(n).to_json(),
                }
                | ({"rating": standings.ratings[n].to_json()} if standings.ratings else {})
                for n in standings.ranking()
            ],
            "cpu_seconds_per_round": dict(
                zip((each.key for each in self.names), self._design.cpu_seconds, strict=False)
            ),
        }
