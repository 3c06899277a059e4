"""Reading the source for messages that lack their Korean."""

import ast
import re
from functools import cache
from string import Formatter

import pytest
from helpers import ROOT

HANGUL = re.compile("[가-힣]")
SENTENCE = re.compile(r"(?<![\w-])(?!manpan )[A-Za-z][a-z']+[,.:]?( ([a-z']+|\{\})[,.:]?){2}")
WORD = re.compile(r"(?<![\w.-])(?!manpan)[A-Za-z]{2,}(?![\w=.]\w)")
ERRORS = {"ManpanError", "InputError", "StrategyError", "StrategyFailure", "WorkerDied", "Interrupted", "Broken"}
SPEAKERS = {*ERRORS, "unknown", "located", "notice", "progress_bar", "print", "print_lines", "print_table", "warn"}
"""Their first argument is for users, so even one word of English is too many."""
FOR_PROGRAMMERS = {"AttributeError", "RuntimeError", "filterwarnings", "__repr__"}
STAYS_ENGLISH = {
    "base/foreign.py": "",  # The patterns of what libraries say.
    "cli/wording.py": "(Show this|Missing|No such|Did you|Got un|Option |Try )",
    "fast.py": "below",  # Compiled code raises only constants.
    "studies/balance/findings.py": "With {name}, {moved}",  # The Korean is all in the fields.
    "report/heat.py": "outside upper center",  # matplotlib's name for a place.
    "report/pictures.py": "outside upper center",
    "report/run/page.py": "winner is not null",
    # The manual's tables.
    "games/hoola/core/view_fields.py": "",
    "games/hwatu/core/view_fields.py": "",
    # Names, keys and comments in stored files.
    "api/match.py": "from a view",
    "engine/stepper.py": "match {}, round",
    "games/hoola/notation/text.py": "to meld",
    "players/function.py": "the hash of",
    "players/learned.py": "the hash of",
    "players/strategy_file.py": "# ",
    "simulate/plan.py": "the hash of",
    "studies/balance/retune.py": "Tuned for",
    "studies/chart/study.py": "following the chart",
    "studies/tune/fit/study.py": "Fitted to|it gives|It meets|The closest player|no cases",
    "studies/train/imitate/study.py": "An imitation",
    "studies/train/study.py": "Trained for",
    "studies/tune/study.py": "Tuned against",
}


@cache
def sources():
    """Read on first use, since that takes a second and every worker collects this file."""
    return {
        path.relative_to(ROOT / "src/manpan").as_posix(): ast.parse(path.read_text(encoding="utf-8"))
        for path in (ROOT / "src/manpan").rglob("*.py")
    }


def called(node):
    """The name of a call's function, or of a function that is being defined."""
    named = node.func if isinstance(node, ast.Call) else node if isinstance(node, ast.FunctionDef) else None
    return next((getattr(named, key) for key in ("id", "attr", "name") if hasattr(named, key)), "")


def literal(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(literal(part) or "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def english_only(node, spoken=False):
    if (
        isinstance(node, ast.Assert)
        or called(node) in FOR_PROGRAMMERS
        or (isinstance(node, ast.Expr) and literal(node.value))
    ):
        return
    if called(node) == "Text" and len(node.args) == 2:
        english, korean = map(literal, node.args)
        if (
            re.search("[A-Za-z]{3}", re.sub(r"\{.*?\}", "", english))
            and not HANGUL.search(korean)
            and korean not in ("%p", ", ")
        ):
            yield english
        return
    if (text := literal(node)) and not HANGUL.search(text) and (WORD if spoken else SENTENCE).search(text):
        yield text
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.Call):
            is_help = isinstance(child, ast.keyword) and child.arg in ("help", "korean")
            first = child in node.args[:1] and (called(node) in SPEAKERS or (spoken and called(node) == "joined"))
            yield from english_only(child, is_help or first)
        elif not (text and isinstance(child, ast.Constant)):
            yield from english_only(child, spoken and not isinstance(node, ast.Subscript | ast.Compare))


def fields(node):
    return {re.match(r"\w*", field)[0] for _, field, _, _ in Formatter().parse(node.value) if field}


def unfilled(tree):
    """Texts that are filled on the spot, with a field in either language that is given no value."""
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        text = node.args[0] if called(node) in ERRORS and node.args else node.func
        text = text.value if called(node) == "filled" and isinstance(text, ast.Attribute) else text
        if isinstance(text, ast.Call) and called(text) == "Text":
            given = {keyword.arg for keyword in node.keywords}
            wanted = {field for each in text.args if isinstance(each, ast.Constant) for field in fields(each)}
            if None not in given and wanted - given:
                yield literal(text.args[0])


def test_every_message_has_its_korean():
    found = [(name, text) for name, tree in sources().items() for text in english_only(tree)]
    assert [(name, text) for name, text in found if not re.search(STAYS_ENGLISH.get(name, "(?!)"), text)] == []


def test_every_field_is_filled():
    assert [(name, text) for name, tree in sources().items() for text in unfilled(tree)] == []


@pytest.mark.parametrize(
    "source",
    [
        'raise InputError("No.")',
        'raise errors.InputError(f"{name} failed")',
        'raise InputError(Text("Wrong.", "Wrong."))',
        'raise InputError(joined([cause, "Retry."]))',
        'raise InputError(Text("{why}", "{why}"), why="it is too large")',
        'raise unknown("game", typed, names)',
        'message = f"The {name} is missing"',
        'word("seed", "S", "Picked if left out.")',
        'typer.Option(help="Quiet.")',
        'notice("Compiling" if first else "")',
        'print_lines([f"Seed {seed}"])',
    ],
)
def test_a_message_in_english_alone_is_found(source):
    assert list(english_only(ast.parse(source)))


@pytest.mark.parametrize("source", ['InputError(Text("{n}", "{n}판"))', 'Text("{n}", "{m}판").filled(n=1)'])
def test_an_unfilled_field_is_found(source):
    assert list(unfilled(ast.parse(source)))
