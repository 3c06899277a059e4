"""The page on the shuffle. An operator can publish it: it names no account, file or command."""

from manpan.base.text import Text
from manpan.engine.metrics.unit import Unit
from manpan.report import pictures
from manpan.report.document import Document, Picture, Section, Table, Tile, when
from manpan.report.labels import uncapitalised
from manpan.report.numbers import Amount, counted, plain, roughly
from manpan.report.result import Page
from manpan.simulate.plan import Plan
from manpan.stats.estimate import Estimate, Z
from manpan.studies.audit.shuffle import Question
from manpan.studies.audit.verdict import ALARM, FEWEST_ROUNDS, Verdict

_FAIR, _BIASED = Text("No sign of bias", "치우침 없음"), Text("Biased", "치우침 있음")
_UNTESTED = Text("Not tested", "검사하지 못함")
_RARE, _FEWEST_DRAWN = Text("Rare events", "드문 일"), 5


def _answer(verdict: Verdict) -> list[str]:
    if not verdict.answers:
        few = Text(
            "The shuffle could not be tested. That needs the cards of {least} rounds or more, and the log shows those "
            "of {n:,}.",
            "패 섞기는 검사하지 못했습니다. {least}판 이상의 패가 필요한데 로그에는 {n:,}판의 패만 있습니다.",
        )
        return [few(least=FEWEST_ROUNDS, n=verdict.rounds)]
    if not verdict.biased:
        fair = Text(
            "The shuffle shows no sign of bias. In {n:,} rounds, none of {tests:,} tests found more than chance gives.",
            "패 섞기에 치우친 흔적이 없습니다. {n:,}판을 {tests:,}가지로 검사했지만 우연으로 볼 수 없는 결과는 "
            "없었습니다.",
        )
        return [fair(n=verdict.rounds, tests=verdict.tests)]
    first, *others = sorted((each for each in verdict.answers.values() if each.biased), key=lambda each: each.p)
    biased = Text(
        "The shuffle is biased: {n:,} rounds show more than chance can explain. The clearest sign: {sign}.",
        "패 섞기가 치우쳐 있습니다. {n:,}판의 결과를 우연으로 설명할 수 없습니다. 가장 뚜렷한 흔적: {sign}.",
    )
    also = Text("Another sign: {sign}.", "다른 흔적: {sign}.")
    signs = [uncapitalised(each.clearest) for each in (first, *others)]
    return [biased(n=verdict.rounds, sign=signs[0]), *(also(sign=each) for each in signs[1:])]


def _smallest(verdict: Verdict) -> list[str]:
    card = Text(
        "The tests would have found a card that comes to one hand {share}% more often than it should.",
        "어떤 패가 한 사람에게 제 몫보다 {share}% 더 자주 들어왔다면 찾아냈을 것입니다.",
    )
    seat = Text(
        "They would have found one more card for {seat} in {share}% of that player's rounds ({what}).",
        "{seat}에게 그런 판의 {share}%에서 한 장을 더 주었다면 찾아냈을 것입니다({what}).",
    )
    return [
        card(share=plain(roughly(100 * verdict.smallest_for_a_card))),
        *(
            seat(seat=test.seat, share=plain(roughly(100 * size)), what=uncapitalised(test.title))
            for test, size in verdict.smallest_for_a_seat.items()
            if size < 1
        ),
    ]


def _questions(verdict: Verdict) -> Table:
    rows = [
        (each.value, _BIASED if own.biased else _FAIR, own.tests, own.clearest)
        if (own := verdict.answers.get(each))
        else (each.value, _UNTESTED, 0, "")
        for each in Question
    ]
    head = (
        Text("Question", "질문"),
        Text("Answer", "답"),
        Text("Tests", "검사 수"),
        Text("The most unusual result", "가장 눈에 띄는 결과"),
    )
    note = Text(
        "Among many tests, one always looks a little unusual. It counts as bias only if chance cannot explain it.",
        "검사를 많이 하면 그중 하나는 늘 조금 눈에 띕니다. 우연으로 설명되지 않을 때에만 치우침으로 봅니다.",
    )
    return Table("questions", Text("What was tested", "검사한 것"), head, rows, note, folded=False)


def _rare_events(verdict: Verdict) -> Table:
    span = Text("{low:,} to {high:,}", "{low:,}~{high:,}")
    rows = [
        (title, int(own.observed), round(float(own.expected), 1), span(low=own.usual_range[0], high=own.usual_range[1]))
        for title, own in verdict.rare_events.items()
    ]
    head = (
        Text("Event", "일어난 일"),
        Text("Seen", "실제 횟수"),
        Text("Expected", "기대 횟수"),
        Text("Usual range", "흔한 범위"),
    )
    note = Text(
        "With a fair shuffle, about 19 counts in 20 fall within their usual range.",
        "공정하게 섞어도 스무 번에 한 번쯤은 흔한 범위를 벗어납니다.",
    )
    return Table("rare_events", _RARE, head, rows, note, folded=False)


def _lead(verdict: Verdict) -> list[Picture]:
    line = {}
    for title, own in verdict.rare_events.items():
        if own.expected >= _FEWEST_DRAWN:
            seen, reach = float(own.observed / own.expected), float(Z * own.spread**0.5 / own.expected)
            line[str(title)] = Amount(Estimate(seen, max(seen - reach, 0), seen + reach, verdict.rounds), Unit.PORTION)
    return pictures.rows("rare_events", _RARE, {"": line}, Text("% of the expected count", "기대 횟수 대비 %"))


def shuffle_page(plan: Plan, verdict: Verdict) -> Page:
    smallest = counted(roughly(verdict.smallest_for_a_card), Unit.PORTION) if verdict.answers else _UNTESTED
    tiles = [
        Tile(Text("Verdict", "판정"), _BIASED if verdict.biased else _FAIR if verdict.answers else _UNTESTED),
        Tile(Text("Rounds tested", "검사한 판"), verdict.rounds),
        Tile(Text("Tests", "검사 수"), verdict.tests),
        Tile(
            Text("Smallest bias that would show", "찾아낼 수 있는 치우침"),
            smallest,
            Text("in how often a card comes", "패 한 장이 오는 빈도"),
        ),
    ]
    limits = Text(
        "A smaller bias could go unseen, and so could a kind that was not tested. The tests cover the rounds in this "
        "log only.",
        "이보다 작은 치우침이나 검사하지 않은 종류의 치우침은 놓칠 수 있습니다. 검사는 이 로그에 있는 판만 다룹니다.",
    )
    method = Text(
        "Each count is set against what a perfect shuffle gives. A stock card is judged among the cards that were "
        "still unseen, so cards that were never drawn need not be known. After the correction for the number of tests, "
        "a fair shuffle is called biased at most {alarm:.0%} of the time. A bias of the sizes given is found four "
        "times in five.",
        "모든 횟수를 완벽하게 섞었을 때의 값과 견주었습니다. 더미의 패는 그때까지 나오지 않은 패들 가운데서 "
        "판단하므로, 끝내 뒤집지 않은 패는 몰라도 됩니다. 검사 수를 보정했기에 공정한 섞기를 치우쳤다고 할 확률은 "
        "{alarm:.0%} 이하입니다. 위에 적은 크기의 치우침은 다섯 번에 네 번 찾아냅니다.",
    )
    questions = _questions(verdict)
    document = Document(
        Text("{game}: is the shuffle fair?", "{game}: 패는 공정하게 섞이는가?")(game=plan.game.title),
        Text("The cards of {n:,} rounds", "{n:,}판의 패")(n=verdict.rounds),
        [*_answer(verdict), *(_smallest(verdict) if verdict.answers else ())],
        tiles,
        _lead(verdict),
        [*when(verdict.answers, Section(questions.title, [questions])), Section(_RARE, [_rare_events(verdict)])],
        plan.catalogue.glossary,
        cautions=when(verdict.answers, str(limits)),
        methods=[method(alarm=ALARM)],
    )
    return Page(document, {"shuffle": verdict.to_json()})
