"""Writing a report: one self-contained page, with Markdown, pictures, tables and JSON beside it."""

import contextlib
import json
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from manpan.base.disk import json_bytes, trouble_with, write_together, write_whole
from manpan.base.errors import InputError
from manpan.base.files import user_path
from manpan.base.options import path
from manpan.base.text import LANGUAGES, Text, language
from manpan.base.version import __version__
from manpan.players.player import with_players_shown
from manpan.report.canvas import Image
from manpan.report.document import FIGURES, PAGE, Cards, Document, Picture, Table
from manpan.report.html import data_url, filled, with_font
from manpan.report.painters import Painters
from manpan.report.sheets import csv_file
from manpan.report.stepping import stepping_page
from manpan.report.workbook import workbook

WORKBOOK = "tables.xlsx"
_GENERATOR = b'<meta name="generator" content="manpan">'
_REPLACEABLE = _GENERATOR + b'<meta name="manpan" content="--html">'
"""The mark of a page that --html wrote and may overwrite. A report, or a saved copy of one, lacks this mark."""


def _drawing(document: Document, painters: Painters | None = None) -> Callable[[], dict[str, Image]]:
    source = f"manpan {__version__} · {document.title} · {document.subtitle}"
    return (painters or Painters()).draw({each.name: each for each in document.parts(Picture)}, source)


def _page(document: Document, images: Mapping[str, Image]) -> str:
    sources = {name: data_url("image/png", image.embedded) for name, image in images.items()}
    return filled("report.html", document=document, images=images, sources=sources, cards=document.parts(Cards))


def page_file(typed: object) -> Path:
    """Resolve the path given to --html. An existing file is refused, unless it is empty or --html wrote it."""
    file = user_path(path(typed, "--html"), Path())
    try:
        start = b""
        if file.is_file():
            with file.open("rb") as there:
                start = there.read(200)
        if file.exists() and not (file.is_file() and (not start or _REPLACEABLE in start)):
            raise InputError(
                Text(
                    "{file} exists, and is not a page that --html wrote. Choose another file.",
                    "{file} 경로가 이미 있고 --html 옵션으로 만든 페이지가 아닙니다. 다른 파일을 주세요.",
                ),
                file=file,
            )
    except OSError as error:
        raise InputError(trouble_with(error, file)) from None
    return file


def write_page(file: Path, page: Document | str, replaceable: bool = True) -> None:
    """Write a single page, without the other files of a report."""
    html = page if isinstance(page, str) else _page(page, _drawing(page)())
    data = with_font({PAGE: html})[PAGE]
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, data.replace(_GENERATOR, _REPLACEABLE, 1) if replaceable else data)
    except OSError as error:
        raise InputError(trouble_with(error, file)) from None


def write_report(target: Path, document: Document, figures: Mapping[str, object], painters: Painters | None) -> None:
    drawn, tables = _drawing(document, painters), document.parts(Table)
    rounds = {each.file: stepping_page(each.round.name, [each.round]) for each in document.parts(Cards) if each.round}
    files = {
        **{f"tables/{table.name}.csv": csv_file(table) for table in tables},
        WORKBOOK: workbook(tables, document.parts(Picture)),
        "report.md": filled("report.md", document=document).encode(errors="replace"),
    }
    images = drawn()
    files |= {
        **{f"{name}.png": image.png for name, image in images.items()},
        **with_font({**rounds, PAGE: _page(document, images)}),
        FIGURES: json_bytes(with_players_shown(dict(figures))),  # Last, as it marks the report as complete.
    }
    write_together(target, _other_language(target, files) | files)
    _remove(target / language(), files)


def _other_language(target: Path, names: Collection[str]) -> dict[str, bytes]:
    """Read the existing report's files if they are in the other language, so that they can be kept.

    The keys are the files' new paths, in a subfolder that is named after that language.
    """
    try:
        was = json.loads((target / FIGURES).read_bytes())["lang"]
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    if was not in LANGUAGES or was == language():
        return {}
    return {f"{was}/{name}": (target / name).read_bytes() for name in names if (target / name).is_file()}


def _remove(folder: Path, names: Collection[str]) -> None:
    """Delete an older report from the current language's subfolder. Any files that users put there are kept."""
    for file in (folder / name for name in names if folder.is_dir()):
        with contextlib.suppress(OSError):
            file.unlink(missing_ok=True)
            file.parent.rmdir()
