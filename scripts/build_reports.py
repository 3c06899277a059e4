"""Rebuild the published findings in reports/ from configs/findings/ and the pages in scripts/findings/.

    python scripts/build_reports.py [TOPIC ...] [--work runs/findings]

The jobs' folders are kept under --work, and a finished one is not played again. Delete them after changing the
engine or a config. Every figure on a page comes from its job; read the sentences around them after a rebuild.
"""

import argparse
import html
import re
import shutil
from functools import cache
from pathlib import Path

import jinja2
from playwright.sync_api import sync_playwright

import manpan
from manpan.engine.metrics.measures import Unit
from manpan.report.html import markdown_text
from manpan.report.numbers import Amount, Odds

ROOT = Path(__file__).parent.parent
PAGES = ROOT / "scripts/findings"


class Job:
    def __init__(self, function: str, config: str, work: Path, name: str = "", **more: object) -> None:
        self._config = name or config
        folder = work / (name or config)
        path = ROOT / "configs/findings" / f"{config}.toml"
        if function == "chart" and (folder / "run.json").exists():
            result = manpan.write_report(folder)
        elif function == "chart":
            result = manpan.chart(config=path, out=folder, progress=True)
        else:
            source = {"study" if function == "balance" else "config": path}
            result = getattr(manpan, function)(**source, **more, out=folder, resume=True, progress=True)
        self.folder = folder
        self.data, self._findings, self._report = result.data, result.findings, result.report.parent
        self.figures = {
            name: each
            for part in ("metrics", "details", "rare_events")
            for name, each in self.data.get(part, {}).items()
        }

    def arm(self, name: str) -> dict:
        """All the figures of one of a study's arms."""
        return manpan.write_report(self.folder / "arms" / name).data

    def findings(self, stop: int | None = None) -> str:
        return "\n".join(f"- {markdown_text(finding)}" for finding in self._findings[:stop])

    @jinja2.pass_context
    def picture(self, context: jinja2.runtime.Context, name: str) -> str:
        page = (self._report / "report.md").read_text(encoding="utf-8")
        alt, file = re.search(rf"^!\[(.*)\]\({name}\.png\)", page, re.MULTILINE)[1], f"{self._config}-{name}.png"
        shutil.copy(self._report / f"{name}.png", context["target"] / file)
        return f'<img src="{file}" width="520" alt="{html.escape(alt.replace(chr(92), ""))}">'


def photograph(work: Path) -> None:
    """The first screen of a report, for each README."""
    folder = Job("run", "matgo-expert", work).folder
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1120, "height": 515}, device_scale_factor=1.5)
        for lang in ("ko", "en"):
            page.goto(manpan.write_report(folder, lang=lang).report.absolute().as_uri())
            page.screenshot(path=ROOT / f"reports/first-screen-{lang}.png")


def build(topic: str, work: Path) -> None:
    target = ROOT / "reports" / topic
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir()
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    for unit in Unit:
        pages.filters[unit.name.lower()] = lambda estimate, signed=False, unit=unit: Amount(
            manpan.Estimate(**estimate), unit, signed
        )
    pages.filters["odds"] = lambda estimate: Odds(manpan.Estimate(**estimate), Unit.SHARE)
    plain = cache(lambda function, config: Job(function, config, work))

    def job(function: str, config: str, name: str = "", **more: object) -> Job:
        return Job(function, config, work, name, **more) if name else plain(function, config)

    (target / "README.md").write_text(
        pages.get_template(f"{topic}.md").render(job=job, target=target), encoding="utf-8"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*")
    parser.add_argument("--work", type=Path, default=ROOT / "runs/findings")
    options = parser.parse_args()
    for name in options.topics or sorted(page.stem for page in PAGES.glob("*.md")):
        build(name, options.work)
        if name == "matgo":
            photograph(options.work)
