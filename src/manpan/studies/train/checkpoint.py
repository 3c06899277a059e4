"""The state of an unfinished training, saved so that the training can be resumed."""

import io
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from manpan.base.disk import write_whole
from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.engine.learning.records import Learner
from manpan.jobs.design import as_json, from_json
from manpan.simulate.checksums import Sample
from manpan.studies.train.design import CurvePoint
from manpan.training.coach import REMEMBERED, Memory

CHECKPOINT = "checkpoint.npz"


class Checkpoint(NamedTuple):
    step: int
    curve: list[CurvePoint]
    memory: Memory | None
    sample: Sample
    """A sample of the opponent's play, if the opponent is the user's code. A resume checks that it plays the same."""

    def save(self, folder: Path) -> None:
        texts = {"curve": json.dumps(list(map(as_json, self.curve))), "sample": json.dumps(list(self.sample.items()))}
        arrays = {"step": self.step, **texts, **(self.memory or {})}
        np.savez(file := io.BytesIO(), **arrays)  # type: ignore[arg-type]
        write_whole(folder / CHECKPOINT, file.getvalue())

    @classmethod
    def read(cls, folder: Path) -> "Checkpoint":
        if not (path := folder / CHECKPOINT).exists():
            return cls(0, [], None, {})
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                # A checkpoint from manpan 0.1 has fewer rows, and no policy.
                kept = (name for name in REMEMBERED if name in arrays or not name.startswith("policy"))
                memory = {
                    name: arrays[name].reshape(-1, *Learner.dtype[name].shape[1:])[: Learner.dtype[name].shape[0]]
                    for name in kept
                }
                sample = dict(json.loads(str(arrays.get("sample", "[]"))))
                curve = [from_json(CurvePoint, each) for each in json.loads(str(arrays["curve"]))]
                return cls(int(arrays["step"]), curve, memory, sample)
        except Exception:  # A damaged archive can raise almost anything.
            raise InputError(
                Text(
                    "{path} is damaged. Delete it, and the training resumes from its start.",
                    "{path} 파일이 손상되었습니다. 이 파일을 지우면 학습을 처음부터 다시 합니다.",
                ),
                path=path,
            ) from None
