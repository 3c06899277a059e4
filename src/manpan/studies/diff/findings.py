"""How two runs differ, in sentences and as JSON."""

from collections.abc import Sequence
from dataclasses import replace

from manpan.analysis.changes import Changes
from manpan.analysis.named import is_even_by_definition
from manpan.base.files import Json
from manpan.base.names import distinct
from manpan.base.text import Text
from manpan.report.about import size_in_words
from manpan.report.changes import CORRECTED, DECIDING, MONEY, movement
from manpan.report.document import when
from manpan.report.names import player_names
from manpan.report.numbers import Amount, more_play
from manpan.simulate.plan import Plan
from manpan.store.folder import RunFolder
from manpan.store.imported import Imported
from manpan.studies.diff.measure import Compared

_CHANGES_TOLD = 8


class Findings:
    def __init__(self, folders: Sequence[RunFolder], compared: Compared) -> None:
        self.folders, self.compared, self.plans = folders, compared, [each.plan for each in folders]
        self.before, self.after, (first, second) = compared.before, compared.after, self.plans
        self.measures = {**self.before.measures, **self.after.measures}
        self.shared = [key for key in self.after.measures if key in self.before.measures]
        self.deciding = [key for key in DECIDING if key in self.shared] or self.shared[:1]
        self._are_played = not any(isinstance(each, Imported) for each in self.plans)
        self.rules = {
            key: [value, second.rules[key]] for key, value in first.rules.items() if value != second.rules[key]
        }
        usual = (Text("the first run", "첫 번째 실행"), Text("the second run", "두 번째 실행"))
        given = [each.title or each.rules_name for each in self.plans]
        self.names = distinct(
            name if name and given[0] != given[1] else str(word) for name, word in zip(given, usual, strict=True)
        )

    def amounts(self, key: str) -> tuple[Amount, Amount, Amount]:
        """A figure in the first run, the same in the second, and the change."""
        measure = self.measures[key]
        off = all(key in each.measures and each.measures[key].off for each in (self.before, self.after))
        was, now = (
            Amount(each.estimate(key), measure.unit, measure.signed, off, self._is_known(key, each, plan))
            for each, plan in zip((self.before, self.after), self.plans, strict=True)
        )
        return was, now, Amount(self.after.change(key), measure.unit, True, off)

    @staticmethod
    def _is_known(key: str, changes: Changes, plan: Plan) -> bool:
        """Whether a figure needs no interval in one run, because its rules or its equal players decide it."""
        if not (measure := changes.measures.get(key)):
            return False
        of_all = len(plan.labels) == 1 or not key.endswith("]")
        return measure.off or (of_all and is_even_by_definition(replace(measure, name=key.partition("[")[0]), plan))

    @property
    def players_differ(self) -> bool:
        plays = [[(each.behaviour(), each.seal) for each in plan.players] for plan in self.plans]
        if not all(plays):  # A log has no strategies.
            return any(plays)
        if len(plays[0]) != len(plays[1]):  # The table's size is a rule, so only the kinds of player count.
            return any(each not in other for own, other in (plays, plays[::-1]) for each in own)
        return plays[0] != plays[1]

    def setups(self) -> list[tuple[str, ...]]:
        """List what differs in how the runs were played: each thing's title, and its value in each run."""
        rules = self.plans[0].game.rules
        rows = [(str(rules.title_of(key)), *(self._setting(key, each) for each in range(2))) for key in self.rules]
        lineups = [", ".join(player_names(each.game, each.labels)) for each in self.plans]
        if lineups[0] == lineups[1]:
            lineups[1] += Text(" (changed)", "(바뀜)")()
        rows += when(self.players_differ, (Text("players", "플레이어")(), *lineups))
        lengths = [Text("{n:,} rounds", "{n:,}판")(n=each.match_rounds) for each in self.plans]
        rows += when(self._are_played and lengths[0] != lengths[1], (Text("match length", "매치 길이")(), *lengths))
        seats = [str(Text("fixed", "고정") if each.fixed_seats else Text("rotating", "순환")) for each in self.plans]
        rows += when(self._are_played and seats[0] != seats[1], (Text("seats", "자리")(), *seats))
        return rows

    def _setting(self, key: str, run: int) -> str:
        setting, values = self.plans[0].game.rules.declared()[key], self.rules[key]
        edited = run and setting.worded(values[0]) == setting.worded(values[1])  # A list's entries kept their names.
        return setting.worded(values[run]) + Text(" (changed)", "(바뀜)")() * bool(edited)

    def told(self) -> list[str]:
        """List the changes that matter: the players' results, then the main figures, then others, each by size."""
        main = {*DECIDING, *self.plans[0].catalogue.headline} - (
            {"mean_points"} if self.after.matters(MONEY) else set()
        )
        matter = (key for key in self.after.changes if self.after.matters(key))
        return sorted(
            matter, key=lambda key: (not key.endswith("]"), key != MONEY, key not in main, -self.after.size(key))
        )

    def sentences(self) -> list[str]:
        moved = Text("From {first} to {second}, {moved}.", "{first}에 견주어 {second}에서는 {moved}.")
        none = Text(
            "No figure clearly differs between {first} and {second}.",
            "{first}과 {second} 사이에 분명히 다른 수치는 없습니다.",
        )
        little = Text(
            "{first} and {second} hardly differ: no clear change reaches 2% of its figure.",
            "{first}과 {second}은 차이가 거의 없습니다. 분명한 변화는 모두 그 수치의 2%가 안 됩니다.",
        )
        names, told = dict(zip(("first", "second"), self.names, strict=True)), self.told()
        moves = [
            movement(self.plans[1].catalogue, self.measures[key], *self.amounts(key)[:2])
            for key in told[:_CHANGES_TOLD]
        ]
        first = moved(moved=moves[0], **names) if moves else (little if self.after.clear else none)(**names)
        more = Text(
            "{n} more figures change; the tables below list them.", "그 밖에 수치 {n}개가 달라집니다(아래 표 참고)."
        )
        setups = "; ".join(f"{title} {was} → {now}" for title, was, now in self.setups())
        differs = Text("What differs: {setups}.", "다른 점: {setups}.")
        same = Text("The rules and the players are the same.", "규칙과 플레이어는 같습니다.")
        same = same if self._are_played else Text("The rules are the same.", "규칙은 같습니다.")
        return [
            *(each[:1].upper() + each[1:] for each in (first, differs(setups=setups) if setups else str(same))),
            *(f"{each[:1].upper()}{each[1:]}." for each in moves[1:]),
            *when(told[_CHANGES_TOLD:], more(n=len(told) - _CHANGES_TOLD)),
        ]

    def cautions(self) -> list[str]:
        both = Text(
            "The runs differ in more than one thing, so no change can be put down to any one of them.",
            "두 실행은 다른 점이 여럿이므로, 어느 변화도 그 가운데 하나의 탓으로 돌릴 수 없습니다.",
        )
        unpaired = Text(
            "The runs share their deals, but pairing them needs the tables of both. The intervals are wider for it.",
            "두 실행은 패가 같지만, 짝지어 비교하려면 양쪽 모두 표가 있어야 합니다. 그래서 구간이 더 넓습니다.",
        )
        return [
            *when(self.rules and self.players_differ, str(both)),
            *when(self.compared.related and not self.compared.paired, str(unpaired)),
            *more_play({self.measures[key].title: self.after.change(key) for key in self.deciding}),
        ]

    def methods(self) -> list[str]:
        paired = Text(
            "The runs share their deals, so they are compared match by match, on the {size} that both have.",
            "두 실행은 패가 같으므로, 양쪽에 모두 있는 {size}을 매치마다 짝지어 비교했습니다.",
        )
        apart = Text(
            "The runs have different deals. With the same seed they could be paired, and smaller changes would show.",
            "두 실행은 패가 다릅니다. 같은 시드로 치면 짝지어 비교할 수 있어 더 작은 변화도 드러납니다.",
        )
        matches, related = self.compared.paired, self.compared.related
        return [
            *when(matches, paired(size=size_in_words(self.plans[0], matches))),
            *when(self._are_played and not related, str(apart)),
            CORRECTED(n=len(self.after.tested)),
        ]

    def to_json(self) -> Json:
        return {
            "kind": "diff",
            "game": self.plans[0].game.name,
            "paired": bool(self.compared.paired),
            "rules": self.rules,
            "players": [each.lineup for each in self.plans] if self.players_differ else [],
            "changes": {key: self.after.change(key).to_json() for key in self.shared},
            "clear": sorted(self.after.clear),
            **{
                name: {
                    "matches": self.compared.paired or folder.played,
                    "metrics": {key: changes.estimate(key).to_json() for key in changes.measures},
                }
                for name, changes, folder in zip(
                    ("first", "second"), (self.before, self.after), self.folders, strict=True
                )
            },
        }
