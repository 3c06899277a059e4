"""The base of every file format that users write: known keys only, in any letter case."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from manpan.base.errors import InputError, quoted, unknown
from manpan.base.values import fold_keys


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: object) -> object:
        if not isinstance(data, Mapping):
            raise InputError(f"Expected a table of keys and values, not {quoted(data)}.")
        data = fold_keys(data)
        for key in data:
            if key not in cls.model_fields:
                raise unknown("key", key, cls.model_fields)
        return data

    @classmethod
    def read(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            problem = error.errors()[0]
            if isinstance(cause := problem.get("ctx", {}).get("error"), InputError):
                raise cause from None
            place = ".".join(map(str, problem["loc"]))
            if problem["type"] == "missing":
                raise InputError(f"The key '{place}' is missing. Add it.") from None
            raise InputError(f"'{place}' cannot be {quoted(problem['input'])}: {problem['msg']}.") from None


@contextmanager
def located(source: object) -> Iterator[None]:
    """Say where an InputError came from, unless that is None."""
    try:
        yield
    except InputError as error:
        if source is None:
            raise
        raise type(error)(f"{source}: {error}") from None
