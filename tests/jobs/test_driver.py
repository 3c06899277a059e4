"""A study that only declares itself gets storing, resuming and reporting from the driver."""

import json
import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import ROOT

import manpan
from manpan.analysis.summary import Key, Summary
from manpan.base.options import switch
from manpan.jobs import driver
from manpan.jobs.design import Design, StoredPlayer
from manpan.jobs.request import Request
from manpan.jobs.study import StudyOfArms
from manpan.report.document import Document
from manpan.report.result import Page
from manpan.stats.moments import Moments
from manpan.studies.tune.command import OPPONENT

SWAPPED = switch("swapped")
pytestmark = pytest.mark.usefixtures("without_charts")


@dataclass(kw_only=True)
class Duel(Design):
    opponent: StoredPlayer
    swapped: bool

    def arms(self):
        return {"duel": self.plan.seating(self.plan.players[0], int(self.swapped), self.opponent)}


class DuelStudy(StudyOfArms):
    kind, design = "duel", Duel

    def resolve(self, asked):
        return Duel(plan=asked.plan(10), opponent=asked.player(OPPONENT), swapped=asked.value(SWAPPED, False))

    def summarise(self, design, read, matches):
        winner = read("duel", matches, {"rounds": ["match", "winner"]}).column("rounds", "winner")
        return Summary([matches], {Key("wins"): Moments.of((winner == 0, winner >= 0))})

    def findings(self, design, summary):
        return {"matches": summary.size, "wins": summary.moments(Key("wins")).nonzero, "against": design.opponent.label}

    def page(self, findings, folder, drawn):
        return Page(Document("Duel", "", ["A sentence."], [], [], [], {}), findings)


def duel(**flags):
    return driver.conduct(DuelStudy(), Request(flags)).data


@pytest.fixture(params=[True, False], ids=["tables", "total"])
def begun(request):
    flags = {"players": ["greedy"], "opponent": "random", "swapped": True, "seed": 1, "tables": request.param}
    return flags, duel(**flags, rounds=40, out="out")


def test_it_is_extended_from_its_folder_alone_to_what_a_new_one_finds(begun, monkeypatch):
    flags, first = begun
    extended = duel(resume=True, out="out", rounds=90)
    assert extended == duel(**flags, rounds=90, out="new") != first
    assert (extended["matches"], extended["against"]) == (90, "random") and manpan.verify("out").ok
    monkeypatch.setattr(driver, "study_of", lambda kind: DuelStudy())
    assert manpan.write_report("out").data == extended


@pytest.mark.parametrize("change", [{"swapped": False}, {"opponent": "greedy"}, {"seed": 2}])
def test_it_is_not_resumed_as_something_else(begun, change):
    with pytest.raises(manpan.InputError, match="not the run that the folder holds"):
        duel(resume=True, out="out", **change)


def test_a_design_of_the_wrong_shape_is_called_damaged(begun):
    manifest = Path("out/run.json")
    manifest.write_text(manifest.read_text().replace('"swapped": true', '"swapped": [1]'))
    with pytest.raises(manpan.InputError, match=r"(?s)run.json is damaged.*swapped"):
        duel(resume=True, out="out")


def test_it_does_not_play_on_past_the_free_disk(monkeypatch):
    monkeypatch.setattr(DuelStudy, "needs", lambda self, findings: [4] if findings["matches"] < 40 else [])
    flags = {"players": ["greedy"], "opponent": "random", "seed": 1}
    assert duel(**flags, out="roomy")["matches"] == 40
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=20_000))
    with pytest.raises(manpan.InputError, match="of disk"):
        duel(**flags, out="tight")
    assert json.loads(Path("tight/run.json").read_text())["matches"] == 10


def test_the_study_on_the_architecture_page_works_as_it_is_printed(monkeypatch):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    Path("studies/stakes").mkdir(parents=True)
    for file, code in [("studies/stakes/__init__.py", ""), *re.findall(r"```py\n# (\S+)\n(.*?)```", page, re.DOTALL)]:
        Path(file).write_text(code, encoding="utf-8")
    monkeypatch.setattr(manpan.studies, "__path__", [*manpan.studies.__path__, str(Path("studies").absolute())])
    stakes = import_module("manpan.studies.stakes.command").stakes
    stakes(players="greedy", factor=3, rounds=500, seed=1, rules={"bankroll": 10**9}, out="out")
    money = stakes(resume=True, rounds=800, out="out").metrics
    assert money["difference"].value == pytest.approx(2 * money["before"].value) and money["before"].n == 800
    assert manpan.write_report("out").metrics == money
    manifest = Path("out/run.json")
    manifest.write_text(manifest.read_text().replace('"complete"', '"unfinished"'))
    with pytest.raises(manpan.InputError, match="unfinished"):
        manpan.write_report("out")
