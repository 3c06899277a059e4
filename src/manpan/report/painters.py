"""Drawing a report's pictures in other processes, while this one writes the rest of the report."""

import gc
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from subprocess import Popen

from manpan.base.assistant import assistant, hand_over
from manpan.base.text import in_language, language
from manpan.report.canvas import Image, load_matplotlib, render
from manpan.report.document import Picture

_PICTURES_EACH, _FEWEST = 3, 3
"""Painters that start only once the pictures are ready must be this many, with this much work, to repay their start."""


class Painters(ExitStack):
    """Up to `most` processes, which end with the `with` block. Whatever they fail to draw is drawn in this process."""

    def __init__(self, most: int = 0) -> None:
        super().__init__()
        self._most, self._waiting = most, list[Popen[bytes]]()

    def _start(self, count: int) -> None:
        for _ in range(min(count, self._most) - len(self._waiting)):
            self._waiting += filter(None, [self.enter_context(assistant(__name__))])

    def get_ready(self) -> None:
        """Have a painter load matplotlib during the play. It takes about 100 MB, so this suits only a small job."""
        if "matplotlib.figure" not in sys.modules:
            self._start(1)

    def draw(self, pictures: Mapping[str, Picture], source: str) -> Callable[[], dict[str, Image]]:
        """Start on the pictures, and return a function that waits for their images."""
        if min(wanted := len(pictures) // _PICTURES_EACH, self._most) >= _FEWEST:
            self._start(wanted)
        painters, self._waiting = self._waiting, []
        for place, painter in enumerate(painters):
            import cloudpickle  # A picture's `draw` is a closure.

            hand_over(painter, cloudpickle.dumps((list(pictures.items())[place :: len(painters)], source, language())))

        def images() -> dict[str, Image]:
            drawn: dict[str, Image] = {}
            for painter in painters:
                assert painter.stdout
                data = painter.stdout.read()
                drawn |= {} if painter.wait() else pickle.loads(data)
            return {name: drawn.get(name) or render(each, source) for name, each in pictures.items()}

        return images


if __name__ == "__main__":
    gc.disable()  # The process is too short-lived to need it.
    load_matplotlib()
    share, source, lang = pickle.load(sys.stdin.buffer)
    with in_language(lang):
        pickle.dump({name: render(each, source) for name, each in share}, sys.stdout.buffer)
    gc.freeze()  # This spares a scan for garbage at the exit.
