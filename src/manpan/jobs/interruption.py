"""Telling the user how to carry on after a job was cut short."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from manpan.base.disk import trouble_with
from manpan.base.errors import InputError, Interrupted, ManpanError, words_of
from manpan.base.progress import is_shown
from manpan.base.text import Text, Words, command_line, joined
from manpan.simulate.failure import StrategyFailure
from manpan.store.manifest import MANIFEST, code_of, described, read_manifest


def _how_to_carry_on(folder: Path, kind: str, resumes: bool) -> Text:
    if not (resumes and (folder / MANIFEST).exists()):
        return Text("Nothing was kept; repeat the command.", "저장된 것이 없습니다. 명령을 다시 실행하세요.")
    code, lines = code_of(folder), list[Words]()
    if any(player.lacks_secrets or player.strategy.passed for player in read_manifest(folder, described).players):
        first = Text(
            "What was finished is kept. To carry on, add the same players as before to:",
            "끝난 부분은 저장해 두었습니다. 이어서 실행하려면 다음 명령에 전과 같은 플레이어를 더하세요:",
        )
        code = []
    else:
        first = Text("What was finished is kept. To carry on:", "끝난 부분은 저장해 두었습니다. 이어서 실행하는 명령:")
    lines += [first, "  " + command_line(kind, "--resume", "--out", folder, *(["--run-code"] if code else []))]
    if code:
        lines.append(Text("That runs: {code}", "이 명령이 실행하는 코드: {code}").filled(code=", ".join(code)))
    if not is_shown():
        lines.append(
            Text(
                "From Python, repeat the call with resume=True, and with that folder as `out`.",
                "파이썬에서는 그 폴더를 `out`으로 주고 resume=True를 더해 다시 호출하세요.",
            )
        )
    return joined(lines, "\n")


@contextlib.contextmanager
def explaining_interruptions(folder: Path, kind: str, resumes: bool) -> Iterator[None]:
    """Say how to carry on if the work inside is cut short."""
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(_how_to_carry_on(folder, kind, resumes) if (folder / MANIFEST).exists() else "") from None
    except StrategyFailure as failure:
        raise failure.saved_in(folder) from None
    except OSError as error:
        raise ManpanError(joined([trouble_with(error, folder), _how_to_carry_on(folder, kind, resumes)], " ")) from None
    except InputError:
        raise
    except ManpanError as error:
        raise ManpanError(joined([words_of(error), _how_to_carry_on(folder, kind, resumes)], " ")) from None
