"""How like its models an imitation is: in single answers, and in the figures of whole rounds."""

from collections.abc import Sequence

import numpy as np

from manpan.analysis.changes import IndependentChanges, mark_clear
from manpan.analysis.in_memory import summaries
from manpan.analysis.summary import Summary
from manpan.engine.core.control import Parameters
from manpan.engine.weights import Weights
from manpan.games.dataset import DataSet
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.stats import counts
from manpan.stats.moments import Moments, Values
from manpan.studies.train.imitate.design import Agreement, Likeness
from manpan.studies.train.imitate.sample import Sample, compared_figures


def agreements(held: Sample, imitation: Weights, expert: Weights, learnt: Values) -> dict[str, Agreement]:
    """Measure the agreement at each question, and under the empty name at all. `learnt` counts answers by question."""
    game, rules, sittings = held.plan.game, held.plan.rules, held.sittings
    (mind, _net), (judge, _judges_net) = (each.mind(game, rules) for each in (imitation, expert))
    tallies = np.zeros((len(learnt), len(sittings), 3), np.int64)
    for _, rows, views in held.answers(np.random.default_rng(0)):
        guesses = np.zeros((len(rows), 2), np.int64)
        game.compiled.template("imitator").guess(views, mind, Parameters.copy_of(judge), guesses)
        counted = np.column_stack([guesses == rows["move"][:, None], guesses[:, 0] != 0])
        np.add.at(tallies, (rows["question"], np.searchsorted(sittings, rows["match"])), counted)

    def agreement(answers: int, by_sitting: Values) -> Agreement:
        own, experts, asked = by_sitting.T
        return Agreement(int(answers), *(counts.share(Moments.of((each, asked))) for each in (own, experts)))

    by_question = zip(game.names["question"], learnt, tallies, strict=True)
    asked = {name: agreement(answers, own) for name, answers, own in by_question if answers or own.any()}
    return {"": agreement(learnt.sum(), tallies.sum(axis=0)), **asked}


def likenesses(runner: Runner, log: DataSet, summary: Summary, plans: Sequence[Plan]) -> dict[str, Likeness]:
    """Set the log's figures beside those of self-play. `plans` has the imitation's, and then `expert`'s."""
    measures = compared_figures(plans[0])
    measures = {name: measures[name] for name in compared_figures(log) if name in measures}
    before = IndependentChanges(summary, measures, None, False)
    own, experts = (
        IndependentChanges(each, measures, before, False) for each in summaries(runner, plans, list(measures))
    )
    mark_clear([own])
    return {
        name: Likeness(before.estimate(name), own.estimate(name), experts.estimate(name), own.matters(name))
        for name in measures
    }
