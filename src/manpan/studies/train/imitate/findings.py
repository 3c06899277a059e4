"""How like its models an imitation is, in sentences."""

from pathlib import Path

from manpan.base.text import Text
from manpan.engine.metrics.measures import Unit
from manpan.report.about import size_in_words
from manpan.report.changes import from_to
from manpan.report.document import when
from manpan.report.labels import STRATEGY_FILE
from manpan.report.numbers import Amount
from manpan.studies.train.findings import FILE
from manpan.studies.train.imitate.design import Imitated

ENOUGH_ROUNDS, ENOUGH_ANSWERS = 20_000, 100
_TOLD = 5


class Findings:
    def __init__(self, record: Imitated) -> None:
        self.record, self.plan, self.measures = record, record.plan, record.plan.catalogue.scalars
        self.agreement, self.experts = (
            Amount(each, Unit.SHARE) for each in (record.agreement, record.expert_agreement)
        )
        self.figures = {
            name: [Amount(estimate, self.measures[name].unit) for estimate in (each.log, each.imitation, each.expert)]
            for name, each in record.figures.items()
        }
        self.differing = [name for name, each in record.figures.items() if each.differs]

    def _likeness(self) -> list[str]:
        alike = Text(
            "Playing itself, it differs clearly from the log in none of {n} figures.",
            "자기 자신과 쳤을 때 수치 {n}개 가운데 로그와 분명히 다른 것은 없습니다.",
        )
        unlike = Text(
            "Playing itself, it differs clearly from the log in {differing} of {n} figures.",
            "자기 자신과 쳤을 때 수치 {n}개 가운데 {differing}개가 로그와 분명히 다릅니다.",
        )
        figure = Text("{title}: {now} for it, and {was} in the log.", "{title}: 흉내 낸 전략은 {now}, 로그는 {was}.")
        return [
            (unlike if self.differing else alike)(differing=len(self.differing), n=len(self.figures)),
            *(
                figure(title=self.measures[name].title, **from_to(*self.figures[name][:2]))
                for name in self.differing[:_TOLD]
            ),
        ]

    def sentences(self, folder: Path) -> list[str]:
        agrees = Text(
            "The imitation's likeliest move is the players' own in {own} of their choices, against {experts} for "
            "expert.",
            "흉내 낸 전략이 가장 자주 고르는 수는 플레이어의 선택과 {own} 일치합니다. 고수 전략은 {experts}입니다.",
        )
        return [
            agrees(own=self.agreement.brief, experts=self.experts.brief),
            *self._likeness(),
            STRATEGY_FILE(file=folder / FILE),
        ]

    def cautions(self) -> list[str]:
        record, game = self.record, self.plan.game
        small = Text(
            "The log is small: the imitation learnt from {rounds:,} rounds, and is closer with {enough:,} or more. The "
            "check of its figures can also miss more.",
            "로그가 작습니다. {rounds:,}판에서 배웠는데 {enough:,}판 이상이면 더 닮습니다. 수치를 견줄 때도 차이를 "
            "놓치기 쉽습니다.",
        )
        rare = Text(
            "The log has fewer than {enough} answers to these questions, so there the imitation is largely a guess: "
            "{questions}.",
            "다음 질문은 로그에 답이 {enough}개도 안 되어 흉내가 대부분 짐작입니다: {questions}.",
        )
        mixed = Text(
            "The chosen players also sat with others. Their results in the log therefore differ from self-play, "
            "however good the imitation is.",
            "고른 플레이어는 다른 사람과도 쳤습니다. 그래서 아무리 잘 흉내 내도 로그 속 성적은 자기 자신과 친 결과와 "
            "다릅니다.",
        )
        skipped = Text(
            "The log has {n:,} rounds that cannot be replayed, and so taught it nothing.",
            "로그의 {n:,}판은 다시 쳐 볼 수 없어 배우는 데 쓰지 못했습니다.",
        )
        few = [game.said(name) for name, each in record.by_question.items() if each.learnt_from < ENOUGH_ANSWERS]
        return [
            *when(record.rounds < ENOUGH_ROUNDS, small(rounds=record.rounds, enough=ENOUGH_ROUNDS)),
            *when(few, rare(enough=ENOUGH_ANSWERS, questions=", ".join(few))),
            *when(record.mixed_tables, str(mixed)),
            *when(record.not_replayed, skipped(n=record.not_replayed)),
        ]

    def methods(self) -> list[str]:
        held = Text(
            "The agreement is {agreement}, over the unforced answers in {held:,} matches that were held back from the "
            "training. If the players vary their play, even a perfect imitation stays below 100%.",
            "일치율은 {agreement}이며, 학습에 쓰지 않고 남겨 둔 매치 {held:,}번에서 고를 수 있었던 답만 세었습니다. "
            "플레이어가 같은 상황에서도 다르게 친다면 완벽하게 흉내 내도 100%에 한참 못 미칩니다.",
        )
        played = Text(
            "The imitation draws each move by the chance that its models would make it. It played itself for {size}. A "
            "figure differs if that is clear after Holm's correction, and by 2% of the figure or more.",
            "흉내 낸 전략은 본뜬 플레이어가 그 수를 둘 확률대로 수를 뽑습니다. 자기 자신과 친 양은 {size}입니다. 홀름 "
            "보정 뒤에도 차이가 분명하고 그 수치의 2% 이상일 때 다르다고 봅니다.",
        )
        return [held(agreement=self.agreement, held=self.record.held_back), played(size=size_in_words(self.plan))]
