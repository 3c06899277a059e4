"""What a review found, in sentences, as JSON and as a page."""

from collections.abc import Sequence
from dataclasses import replace

from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.core.packing import split_move
from manpan.engine.game import EXPERT
from manpan.engine.metrics.measures import Unit
from manpan.engine.settings.parameters import ENDGAME
from manpan.players.player import Player
from manpan.replays.story import round_title
from manpan.report import pictures
from manpan.report.about import adapted_caution, subtitle
from manpan.report.document import Cards, Command, Document, Section, Series, Table, Tile, when
from manpan.report.labels import ROUNDS_PLAYED, STRATEGY
from manpan.report.names import player_names
from manpan.report.numbers import Amount
from manpan.report.result import Result
from manpan.stats.estimate import Estimate
from manpan.store.folder import RunFolder
from manpan.studies.review.measure import PLAYOUTS, Checked, Decision, Losses, Topic

_QUESTION, _LOSS = Text("Question", "선택"), Text("Loss a round", "판당 손실")
_MISTAKES = Text("Mistakes", "실수")
_BY_QUESTION = Text("Loss by kind of question", "선택 종류별 손실")
_STRONGER = Text(
    "A player that searches or solves sees further than the judge, which counts its better moves as mistakes. Measure "
    "it with compare instead: {names}.",
    "탐색하거나 끝까지 계산하는 플레이어는 평가자보다 멀리 보므로, 더 나은 수도 실수로 셉니다. 다음 전략은 compare "
    "명령으로 재세요: {names}.",
)
_LISTED_SWAPS = 8


def _looks_further(player: Player) -> bool:
    return bool(player.parameters["rollouts"] or player.parameters.get(ENDGAME))


def _where(decision: Json) -> str:
    where = Text("Match {match}, {round}", "{match}번 매치 {round}")
    return where(match=decision["match"], round=str(round_title(decision["round"])).lower())


class Findings:
    def __init__(
        self, folder: RunFolder, matches: range, losses: Losses, worst: Sequence[Checked], judge: Player
    ) -> None:
        self._folder, self._plan, self._matches, self._losses = folder, folder.plan, matches, losses
        self._questions, self._kinds = folder.plan.game.names["question"], folder.plan.game.notation.REVIEWED_KINDS
        self._decisions, self._worst = [each.decision for each in worst], [self._decision(*each) for each in worst]
        self._said, plan = folder.plan.game.said, folder.plan
        stronger = [each.label for each in plan.players if each.is_learned and _looks_further(each)]
        self._cautions = [
            *adapted_caution(plan.game, [judge]),
            *when(stronger, _STRONGER(names=", ".join(dict.fromkeys(stronger)))),
        ]
        alike = (each for each in plan.players if replace(each, bankroll=None).behaviour() == judge.behaviour())
        self._names = player_names(plan.game, plan.labels)
        self._judges = {plan.labels.index(each.label) for each in alike}

    def _under(self, topic: Topic, length: int) -> list[Topic]:
        """List the topics of this length that begin with `topic`, costliest first."""
        topics = sorted(each for each in self._losses.topics if len(each) == length and each[: len(topic)] == topic)
        return sorted(topics, key=lambda each: -(self._losses.loss(each).value or 0))

    def _swaps(self, strategy: Topic) -> list[Topic]:
        return [topic for topic in self._under(strategy, 4) if self._losses.mistakes(topic)]

    def _amount(self, topic: Topic) -> Amount:
        return Amount(self._losses.loss(topic, topic[0] in self._judges), Unit.POINTS)

    def _figures(self, topic: Topic) -> Json:
        losses = self._losses
        return {
            "loss": self._amount(topic).estimate.to_json(),
            "choices": losses.choices(topic),
            "mistakes": losses.mistakes(topic),
        }

    def _decision(self, decision: Decision, checked: Estimate, solved: bool) -> Json:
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
            "solved": solved,
            "judged_loss": decision.judged,
            "position": plan.game.notation.seen(position.view),
            "view": position.seen().to_json(),
            "command": command_line("advise", self._folder.path, *flags, "--player", EXPERT, *trusting),
        }

    def _tables(self) -> list[Table]:
        labels, losses, strategies = self._names, self._losses, self._under((), 1)
        by_question = [
            (
                labels[topic[0]],
                self._said(self._questions[topic[1]]),
                losses.choices(topic),
                losses.mistakes(topic),
                self._amount(topic),
            )
            for strategy in strategies
            for topic in self._under(strategy, 2)
        ]
        swaps = [
            (
                labels[topic[0]],
                self._said(self._questions[topic[1]]),
                *(self._said(self._kinds[kind]) for kind in topic[2:]),
                losses.mistakes(topic),
                self._amount(topic),
            )
            for strategy in strategies
            for topic in self._swaps(strategy)[:_LISTED_SWAPS]
        ]
        tables = [
            Table(
                "questions",
                _BY_QUESTION,
                (STRATEGY, _QUESTION, Text("Choices", "선택 횟수"), _MISTAKES, _LOSS),
                by_question,
            ),
            Table(
                "mistakes",
                Text("The costliest kinds of mistake", "손실이 큰 실수 유형"),
                (STRATEGY, _QUESTION, Text("It chose", "고른 수"), Text("Better was", "더 나은 수"), _MISTAKES, _LOSS),
                swaps,
            ),
        ]
        return [table for table in tables if table.rows]

    def _totals(self) -> list[str]:
        total = Text(
            "{name} loses {loss} a round against expert's answers.",
            "{name} 전략은 고수의 수에 비해 판당 {loss} 손해입니다.",
        )
        most = Text(
            "The largest part is at “{question}” questions: {loss}.", "가장 큰 부분은 ‘{question}’ 선택의 {loss}입니다."
        )
        none = Text("expert finds nothing to improve in {name}.", "{name} 전략에서는 고수가 고칠 점을 찾지 못했습니다.")
        lines = []
        for topic in self._under((), 1):
            name = self._names[topic[0]]
            if self._losses.mistakes(topic):
                largest = self._under(topic, 2)[0]
                lines.append(total(name=name, loss=self._amount(topic)))
                lines.append(most(question=self._said(self._questions[largest[1]]), loss=self._amount(largest).brief))
            else:
                lines.append(none(name=name))
        return lines

    def _method(self) -> str:
        return Text(
            "That is expert's opinion of {rounds:,} rounds, from what each seat could see. Each decision below was "
            "then played out {playouts:,} times, or solved exactly if it was in an endgame.",
            "각 자리가 볼 수 있던 정보만으로 고수가 {rounds:,}판을 평가한 값입니다. 아래의 수는 각각 "
            "{playouts:,}번씩 끝까지 쳐서 확인했고, 끝내기에 속한 수는 정확히 계산했습니다.",
        )(rounds=self._losses.rounds, playouts=PLAYOUTS)

    def _mistake(self, each: Json) -> str:
        text = Text(
            "{strategy} chose {move}, where {best} was better by {gap}.",
            "{strategy} 전략은 ‘{move}’ 수를 골랐지만 ‘{best}’ 수가 {gap} 더 나았습니다.",
        )
        amount = Amount(Estimate(**each["playouts"]), Unit.POINTS)
        gap = Text("exactly {gap}", "정확히 {gap}")(gap=amount.brief) if each["solved"] else amount
        if amount.estimate.ends[0] <= 0 and not each["solved"]:
            text = Text(
                "{strategy} chose {move}. expert prefers {best}, but the playouts cannot confirm that: {gap}.",
                "{strategy} 전략은 ‘{move}’ 수를 골랐습니다. 고수는 ‘{best}’ 수를 고르지만, 더 나은지는 분명하지 "
                "않습니다: {gap}.",
            )
        strategy = self._names[self._plan.labels.index(each["strategy"])]
        return text(strategy=strategy, move=self._said(each["move"]), best=self._said(each["best"]), gap=gap)

    def _sentences(self) -> list[str]:
        told = [[f"{_where(each)}: {self._mistake(each)}", *each["position"], each["command"]] for each in self._worst]
        return [*self._totals(), *self._cautions, *when(told, self._method()), *map("\n    ".join, told)]

    def document(self) -> Document:
        plan, losses, strategies = self._plan, self._losses, self._under((), 1)
        tiles = [
            *(Tile(self._names[topic[0]], self._amount(topic), _LOSS) for topic in strategies[:3]),
            Tile(Text("Choices", "선택 횟수"), sum(losses.choices(topic) for topic in strategies)),
            Tile(_MISTAKES, sum(losses.mistakes(topic) for topic in strategies)),
            Tile(ROUNDS_PLAYED, losses.rounds),
        ]
        series: Series = {
            self._names[own[0]]: {
                self._said(self._questions[topic[1]]): self._amount(topic) for topic in self._under(own, 2)
            }
            for own in strategies
        }
        drawn = [
            Cards(
                _where(each),
                plan.game,
                decision.position(plan).scene(False, split_move(decision.best)[1]),
                [self._mistake(each), Command(each["command"])],
            )
            for decision, each in zip(self._decisions, self._worst, strict=True)
        ]
        return Document(
            Text("{game}: review", "{game}: 복기")(game=plan.game.title),
            subtitle(plan, len(self._matches)),
            self._totals(),
            tiles,
            pictures.rows("questions", _BY_QUESTION, series, Text("points a round", "판당 점수")),
            [
                Section(Text("The worst decisions", "가장 아쉬운 수"), [self._method(), *drawn]),
                Section(_MISTAKES, self._tables()),
            ],
            plan.catalogue.glossary,
            cautions=self._cautions,
        )

    def result(self) -> Result:
        by_strategy = {
            label: {
                **self._figures((code,)),
                "by_question": {self._questions[topic[1]]: self._figures(topic) for topic in self._under((code,), 2)},
                "by_mistake": [
                    {
                        "question": self._questions[topic[1]],
                        "move": self._kinds[topic[2]],
                        "best": self._kinds[topic[3]],
                        **self._figures(topic),
                    }
                    for topic in self._swaps((code,))
                ],
            }
            for code, label in enumerate(self._plan.labels)
            if (code,) in self._losses.topics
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
