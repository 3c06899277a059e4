"""The `--run-code` check. A run folder may come from anyone, so code that only the folder names needs consent."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from manpan.base.errors import InputError
from manpan.base.text import Text

_trust: ContextVar[tuple[bool, Sequence[str]]] = ContextVar("trust", default=(False, ()))


@contextmanager
def trusting(run_code: bool, listed: Sequence[str]) -> Iterator[None]:
    """Allow or forbid a folder's code inside the block. A refusal names all the code that is `listed` in the folder."""
    token = _trust.set((run_code, listed))
    try:
        yield
    finally:
        _trust.reset(token)


def check_trusted(code: str) -> None:
    run_code, listed = _trust.get()
    if not run_code:
        raise InputError(
            Text(
                "This would run code that only the folder names: {code}. If you trust that code, add --run-code.",
                "폴더에만 적혀 있는 코드를 실행하게 됩니다: {code}. 믿을 수 있는 코드라면 --run-code 옵션을 더하세요.",
            ),
            code=", ".join(dict.fromkeys([code, *listed])),
        )
