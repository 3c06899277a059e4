"""What a review found, in sentences and as JSON."""

from collections.abc import Sequence

from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.game import EXPERT
from manpan.engine.measures import Unit
from manpan.report.document import Table
from manpan.report.labels import STRATEGY
from manpan.report.numbers import Amount
from manpan.report.result import Result
from manpan.stats.estimate import Estimate
from manpan.store.folder import RunFolder
from manpan.studies.review.measure import PLAYOUTS, Decision, Key, Losses

_QUESTION, _LOSS = Text("Question", "질문"), Text("Loss a round", "판당 손실")
_LISTED_SWAPS = 8


class Findings:
    def __init__(
        self, folder: RunFolder, matches: range, losses: Losses, worst: Sequence[tuple[Decision, Estimate]]
    ) -> None:
        self._folder, self._plan, self._matches, self._losses = folder, folder.plan, matches, losses
        self._questions, self._kinds = folder.plan.game.names["question"], folder.plan.game.notation.REVIEWED_KINDS
        self._worst = [self._decision(*pair) for pair in worst]

    def _under(self, key: Key, length: int) -> list[Key]:
        """The keys of this length that begin with `key`, costliest first."""
        keys = sorted(each for each in self._losses.sums if len(each) == length and each[: len(key)] == key)
        return sorted(keys, key=lambda each: -(self._losses.loss(each).value or 0))

    def _swaps(self, strategy: Key) -> list[Key]:
        return [key for key in self._under(strategy, 4) if self._losses.mistakes[key]]

    def _amount(self, key: Key) -> Amount:
        return Amount(self._losses.loss(key), Unit.POINTS)

    def _figures(self, key: Key) -> Json:
        losses = self._losses
        return {"loss": losses.loss(key).to_json(), "choices": losses.choices[key], "mistakes": losses.mistakes[key]}

    def _decision(self, decision: Decision, checked: Estimate) -> Json:
        plan, position = self._plan, decision.position(self._plan)
        where = {"match": decision.match, "round": decision.round, "seq": decision.seq}
        flags = [word for name, number in where.items() for word in (f"--{name}", number)]
        trusting = ["--run-code"] if plan.own_files and decision.match >= plan.logged_matches else []
        return {
            **where,
            "seat": position.seat,
            "strategy": plan.labels[decision.strategy],
            "question": self._questions[position.view.question],
            "move": str(position.spell(decision.move)),
            "best": str(position.spell(decision.best)),
            "loss": checked.value,
            "playouts": checked.to_json(),
            "judged_loss": decision.judged,
            "position": plan.game.notation.seen(position.view),
            "view": position.seen().to_json(),
            "command": command_line("advise", self._folder.path, *flags, "--player", EXPERT, *trusting),
        }

    def _tables(self) -> list[Table]:
        labels, losses, strategies = self._plan.labels, self._losses, self._under((), 1)
        by_question = [
            (labels[key[0]], self._questions[key[1]], losses.choices[key], losses.mistakes[key], self._amount(key))
            for strategy in strategies
            for key in self._under(strategy, 2)
        ]
        swaps = [
            (
                labels[key[0]],
                self._questions[key[1]],
                *(self._kinds[kind] for kind in key[2:]),
                losses.mistakes[key],
                self._amount(key),
            )
            for strategy in strategies
            for key in self._swaps(strategy)[:_LISTED_SWAPS]
        ]
        mistakes = Text("Mistakes", "실수")
        tables = [
            Table(
                "questions",
                Text("Loss by kind of question", "질문 종류별 손실"),
                (STRATEGY, _QUESTION, Text("Choices", "선택 횟수"), mistakes, _LOSS),
                by_question,
            ),
            Table(
                "mistakes",
                Text("The costliest kinds of mistake", "손실이 큰 실수 유형"),
                (STRATEGY, _QUESTION, Text("It chose", "고른 수"), Text("Better was", "더 나은 수"), mistakes, _LOSS),
                swaps,
            ),
        ]
        return [table for table in tables if table.rows]

    def _sentences(self) -> list[str]:
        total = Text(
            "{name} loses {loss} a round against expert's answers.",
            "{name} 전략은 expert의 수에 비해 판당 {loss} 손해입니다.",
        )
        most = Text(" The largest part is at {question}: {loss}.", " 가장 큰 부분은 {question} 질문의 {loss}입니다.")
        none = Text(
            "expert finds nothing to improve in {name}.", "{name} 전략에서는 expert가 고칠 점을 찾지 못했습니다."
        )
        method = Text(
            "That is expert's opinion of {rounds:,} rounds, from what each seat could see. Each decision below was "
            "then played out {playouts:,} times.",
            "각 자리가 볼 수 있던 정보만으로 expert가 {rounds:,}판을 평가한 값입니다. 아래의 수는 각각 "
            "{playouts:,}번씩 끝까지 쳐서 확인했습니다.",
        )
        worst = Text(
            "Match {match}, round {round}: {strategy} chose {move}, where {best} was better by {gap}.",
            "매치 {match}, {round}번 판: {strategy} 전략은 {move} 수를 골랐지만 {best} 수가 {gap} 더 나았습니다.",
        )
        found = []
        for key in self._under((), 1):
            name, (largest,) = self._plan.labels[key[0]], self._under(key, 2)[:1] or [key]
            found.append(
                total(name=name, loss=self._amount(key))
                + most(question=self._questions[largest[1]], loss=self._amount(largest))
                if self._losses.mistakes[key]
                else none(name=name)
            )
        for place, each in enumerate(self._worst):
            told = worst(**each, gap=Amount(Estimate(**each["playouts"]), Unit.POINTS))
            found += [] if place else [method(rounds=self._losses.rounds, playouts=PLAYOUTS)]
            found.append("\n    ".join([told, *each["position"], each["command"]]))
        return found

    def result(self) -> Result:
        by_strategy = {
            label: {
                **self._figures((code,)),
                "by_question": {self._questions[key[1]]: self._figures(key) for key in self._under((code,), 2)},
                "by_mistake": [
                    {
                        "question": self._questions[key[1]],
                        "move": self._kinds[key[2]],
                        "best": self._kinds[key[3]],
                        **self._figures(key),
                    }
                    for key in self._swaps((code,))
                ],
            }
            for code, label in enumerate(self._plan.labels)
            if (code,) in self._losses.sums
        }
        data = {
            "kind": "review",
            "game": self._plan.game.name,
            "matches": len(self._matches),
            "rounds": self._losses.rounds,
            "by_strategy": by_strategy,
            "worst": self._worst,
        }
        return Result(data, self._sentences(), _tables=self._tables())
