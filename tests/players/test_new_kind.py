"""What it takes to add a kind of strategy."""

from dataclasses import dataclass

import pytest
from helpers import quick_run, same_rows, table

import manpan
from manpan.players.kinds import KINDS
from manpan.players.strategy import Loaded, Seated, Strategy


@dataclass(frozen=True)
class Mimic(Strategy):
    """`like-NAME` plays as the built-in strategy NAME does. It defines only the required members."""

    model: str

    @classmethod
    def load(cls, game, spec, folder):
        name, _, parameters = spec.partition(":")
        return Loaded.of_name(cls(name.removeprefix("like-")), parameters) if name.startswith("like-") else None

    @classmethod
    def restore(cls, stored, kept):
        return cls(stored["mimic"]) if "mimic" in stored else None

    def to_json(self):
        return {"mimic": self.model}

    @property
    def base(self):
        return f"like-{self.model}"

    def seat(self, game, rules, parameters, slot, state):
        model = game.strategies[self.model]
        slot.built_in, slot.parameters = True, model.packed(model.parameters.defaults())
        return Seated(game.compiled.strategy(self.model))


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    for module in ("spec", "player"):
        monkeypatch.setattr(f"manpan.players.{module}.KINDS", (*KINDS, Mimic))


def test_a_kind_with_only_the_required_members_plays_is_stored_and_resumes():
    assert {name for name in vars(Mimic) if name[0] != "_"} == Strategy.__abstractmethods__
    quick_run("out", players="like-greedy", matches=2, match_rounds=3)
    manpan.run(out="out", matches=4, resume=True, no_report=True)
    quick_run("model", players="greedy", matches=4, match_rounds=3)
    assert same_rows("model", "out", ("rounds", "events"))
    assert set(table("out", "seats")["strategy"]) == {"like-greedy"}
    assert manpan.verify("out").ok
    with pytest.raises(manpan.InputError, match="like-random"):
        quick_run("out", players="like-random", matches=5, resume=True)


def test_a_kind_that_declares_no_parameters_refuses_them():
    with pytest.raises(manpan.InputError, match="Unknown parameter of like-greedy 'goes'"):
        quick_run("out", players="like-greedy:goes=1")
