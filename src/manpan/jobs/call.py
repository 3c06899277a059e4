"""The step from a study's public function to the driver. The driver is imported only when a study is called."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, cast

from manpan.base.interpreter import importing
from manpan.base.language import speaking
from manpan.simulate.options import LANG, Options

if TYPE_CHECKING:
    from manpan.report.result import Result


def conducted(job: Callable[..., "Result"], arguments: Mapping[str, object]) -> "Result":
    with importing():
        from manpan.jobs.driver import conduct, study_of
        from manpan.jobs.request import Request

        study = study_of(job.__name__)

    own = {name: value for name, value in arguments.items() if name != "options"}
    options = cast(Options, arguments["options"])
    with speaking(options.get("lang")):
        request = Request.of(job, own | options)
    with speaking(request[LANG]):
        return conduct(study, request)
