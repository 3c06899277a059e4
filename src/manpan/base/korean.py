"""Filling in a Korean sentence: its particles must agree with what is filled in, and money is read in 만 and 억."""

import re
from collections.abc import Mapping
from string import Formatter

MYRIAD = 10**4
_POWERS = {"경": 10**16, "조": 10**12, "억": 10**8, "만": MYRIAD, "": 1}
_PAIRS = (("으로", "로"), ("이어서", "여서"), ("이", "가"), ("은", "는"), ("을", "를"), ("과", "와"))
"""Each particle's form after a final consonant, and its form after a vowel."""
_FORMS = {form: pair for pair in _PAIRS for form in pair}
_PARTICLE = re.compile(rf"([”’'\"]?)({'|'.join(_FORMS)})(?=[는도]?(?![가-힣]))")
_UNSPOKEN = re.compile(r"""\s*\([^()]*\)$|[”’'"]+$""")
"""A particle agrees with the word before any brackets and quotation marks."""
_READ_AS = dict(zip("0123456789%", "영일이삼사오육칠팔구트", strict=True))
_FINAL_RIEUL = 8


def in_myriads(number: int) -> str:
    """Write a whole number exactly, as in 1억 2,345만 6,789."""
    rest, parts = abs(number), []
    for word, power in _POWERS.items():
        times, rest = divmod(rest, power)
        parts += [f"{times:,}{word}"] if times else []
    return "-" * (number < 0) + (" ".join(parts) or "0")


def before_unit(number: str) -> str:
    """Add the space that a unit needs after 만 or 억, but not after a digit."""
    return number + " " * (number[-1:] in ("경", "조", "억", "만"))


def _agreeing(before: str, words: str) -> str:
    """Correct the particle that `words` start with. After a Latin letter, whose sound is unknown, it stays as it is."""
    if not (particle := _PARTICLE.match(words)):
        return words
    last = _UNSPOKEN.sub("", before).removesuffix("p" if "%p" in before else "")[-1:]
    if not "가" <= (last := _READ_AS.get(last, last)) <= "힣":
        return words
    final, (after_consonant, after_vowel) = (ord(last) - ord("가")) % 28, _FORMS[particle[2]]
    is_open = not final or (final == _FINAL_RIEUL and after_vowel == "로")
    return particle[1] + (after_vowel if is_open else after_consonant) + words[particle.end() :]


def fill(template: str, values: Mapping[str, object]) -> str:
    """Work like `template.format(**values)`.

    An amount with the format `,` is written in myriads before 원, and so is a round number of rounds before 판. The
    format `,d` keeps its digits, as arithmetic needs.
    """
    parts, text = list(Formatter().parse(template)), ""
    for (words, field, form, conversion), following in zip(parts, [*(part[0] for part in parts[1:]), ""], strict=False):
        text += _agreeing(text, words)
        if field is not None:
            shown = format(Formatter().convert_field(values[field], conversion), form or "")
            if form == "," and (digits := shown.replace(",", "")).isdecimal():
                counted = following.startswith("판") and not int(digits) % MYRIAD
                shown = before_unit(in_myriads(int(digits))) if counted or following.startswith("원") else shown
            text += shown
    return text
