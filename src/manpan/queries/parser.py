"""`Parser`, which reads the expressions that a user types about one run."""

from functools import cached_property

import polars as pl

from manpan.base.errors import quoted
from manpan.base.models import located
from manpan.queries.columns import SKILL, UNRANKED, columns_of
from manpan.queries.expression import Expression
from manpan.queries.skill import skills
from manpan.store.folder import RunFolder
from manpan.store.imported import ACCOUNT, PSEUDONYM, Imported
from manpan.store.tables import Block, reading


class Parser:
    def __init__(self, folder: RunFolder, jobs: int | None) -> None:
        self._folder, self._jobs, self._known = folder, jobs, columns_of(folder.plan)

    def _pseudonyms(self, texts: list[str]) -> dict[str, str]:
        """Look up the pseudonyms of those texts that are real ids, so that the expression itself can be shown."""
        with reading(self._folder):
            seats = Block.of_folder(self._folder, range(self._folder.plan.matches)).table("seats")
            named = seats.select(ACCOUNT, PSEUDONYM).filter(pl.col(ACCOUNT).is_in(texts))
            return dict(named.unique().collect().iter_rows()) if texts else {}

    @cached_property
    def _skill(self) -> pl.Expr:
        return UNRANKED.replace_strict(*skills(self._folder, self._jobs), default=None)

    def parsed(self, flag: str, typed: str) -> Expression:
        with located(f"{flag} {quoted(typed)}"):
            expression = Expression.parse(typed, self._known)
        if ACCOUNT in expression.columns and isinstance(self._folder.plan, Imported):
            expression = Expression.parse(expression.with_texts(self._pseudonyms), self._known)
        if (skill := expression.columns.get(SKILL)) and skill.source is UNRANKED:
            expression.columns[SKILL] = skill._replace(source=self._skill)
        return expression
