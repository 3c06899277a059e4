"""The base class of the file formats that users write. Keys may be in any letter case, and unknown ones are refused."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from manpan.base.errors import InputError, quoted, unknown
from manpan.base.foreign import translated
from manpan.base.text import Text
from manpan.base.values import fold_keys


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: object) -> object:
        if not isinstance(data, Mapping):
            raise InputError(
                Text(
                    "Expected a table of keys and values, not {data}.",
                    "키와 값으로 된 표가 필요합니다. 받은 값: {data}.",
                ),
                data=quoted(data),
            )
        data = fold_keys(data)
        for key in data:
            if key not in cls.model_fields:
                raise unknown(Text("key", "키"), key, cls.model_fields)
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
                raise InputError(
                    Text("The key '{place}' is missing. Add it.", "'{place}' 키가 없습니다. 추가하세요."), place=place
                ) from None
            raise InputError(
                Text("'{place}' cannot be {value}: {reason}.", "'{place}' 키에 {value} 값을 쓸 수 없습니다: {reason}."),
                place=place,
                value=quoted(problem["input"]),
                reason=translated(problem["msg"]),
            ) from None


@contextmanager
def located(source: object) -> Iterator[None]:
    """Put `source` before the message of any InputError that leaves the block. Do nothing if `source` is None."""
    try:
        yield
    except InputError as error:
        if source is None:
            raise
        error._say_first(source)
        raise error from None
