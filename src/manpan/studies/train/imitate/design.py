"""The record that `train --imitate` keeps. It names no account."""

from dataclasses import dataclass

from manpan.jobs.design import Design, StoredEstimate, StoredPlayer


@dataclass(frozen=True)
class Agreement:
    """How often the held-back answers to some questions were a player's likeliest move."""

    learnt_from: int
    """The number of unforced answers that the imitation learnt from."""
    imitation: StoredEstimate
    expert: StoredEstimate


@dataclass(frozen=True)
class Likeness:
    """One figure, in the log and in self-play."""

    log: StoredEstimate
    imitation: StoredEstimate
    expert: StoredEstimate
    differs: bool
    """Whether the imitation's figure clearly differs from the log's, and by enough to matter."""


@dataclass(kw_only=True)
class Imitated(Design):
    """The plan is that of the self-play, under the log's rules."""

    imitate: str
    """The folder that was imitated, without any absolute path."""
    where: str | None
    start: StoredPlayer | None
    most_rounds: int | None
    rounds: int
    """The number of rounds that the imitation learnt from.

    A round counts by the share of its seats that were chosen.
    """
    held_back: int
    """The number of sittings that were held back."""
    not_replayed: int
    mixed_tables: bool
    """Whether the chosen players often sat with others."""
    agreement: StoredEstimate
    expert_agreement: StoredEstimate
    by_question: dict[str, Agreement]
    figures: dict[str, Likeness]
    weights_sha256: str
