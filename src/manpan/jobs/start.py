"""What every job that plays does first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from manpan.base.errors import InputError
from manpan.base.language import speaking
from manpan.base.progress import notice, showing
from manpan.base.text import Text
from manpan.jobs.request import Request
from manpan.players.executable import waiting
from manpan.players.program import forget_programs
from manpan.players.trust import trusting
from manpan.simulate.options import LANG, MOVE_SECONDS, PROGRESS, RESUME, RUN_CODE, SEED
from manpan.store.claim import check_unused
from manpan.store.manifest import MANIFEST, code_of, kind_of, read_manifest


@contextmanager
def starting(request: Request, kind: str, reads_a_run: bool = False) -> Iterator[Path | None]:
    """Set up the request's language, progress, time limit and trust in the user's code.

    Yield the folder to resume, or None to start afresh.
    """
    forget_programs()
    earlier, lang = _earlier_folder(request, kind), request[LANG]
    if earlier and request[LANG] is None:
        lang = read_manifest(earlier, lambda stored: str(stored["lang"]))
    with (
        speaking(lang),
        showing(bool(request[PROGRESS])),
        waiting(request[MOVE_SECONDS]),
        trusting(bool(request[RUN_CODE]), code_of(earlier) if earlier else ()),
    ):
        if request[RUN_CODE] and not (request[RESUME] or reads_a_run):
            notice(
                Text(
                    "Note: --run-code matters only with --resume. Code that the command names needs no flag.",
                    "참고: --run-code 옵션은 --resume 옵션과 함께일 때만 쓰입니다. 명령에 적은 코드는 그냥 실행됩니다.",
                )
            )
        if request[RESUME] and not earlier:
            notice(
                Text("There is nothing to resume, so this starts afresh.", "이어서 할 것이 없어 처음부터 시작합니다.")
            )
        yield earlier


def _earlier_folder(request: Request, kind: str) -> Path | None:
    out = request.out_folder
    if out is None:
        if request[RESUME]:
            raise InputError(
                Text(
                    "--resume needs --out, to say which folder to carry on in.",
                    "--resume 옵션에는 이어서 할 폴더를 알려 주는 --out 옵션이 필요합니다.",
                )
            )
        return None
    if request[RESUME] and (out / MANIFEST).exists():
        if (stored_kind := kind_of(out)) != kind:
            raise InputError(
                Text(
                    "{out} was written by `manpan {found}`, not `manpan {kind}`. Use that command, or another folder.",
                    "{out} 폴더는 `manpan {kind}` 명령이 아니라 `manpan {found}` 명령이 만들었습니다. 그 명령을 "
                    "쓰거나 다른 폴더를 주세요.",
                ),
                out=out,
                found=stored_kind,
                kind=kind,
            )
        return out
    # A whole command may be repeated with --resume until it is done, even before it has made its folder. A resume that
    # gives only a size suggests that the path is mistyped.
    if request[RESUME] and not (request.describes_a_job if out.exists() else request[SEED] is not None):
        raise InputError(
            Text(
                "{out} has no {manifest}, so there is nothing to resume. Check the path, or repeat the original "
                "command.",
                "{out} 폴더에 {manifest} 파일이 없어 이어서 할 것이 없습니다. 경로를 확인하거나 처음 명령을 다시 "
                "실행하세요.",
            ),
            out=out,
            manifest=MANIFEST,
        )
    check_unused(out)
    return None
