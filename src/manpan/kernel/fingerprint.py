"""The cache's key: a digest of all that compiling a function reads, and of nothing else.

numba itself notices no change to a callee, a constant or a record in another file, and would run stale code.
"""

import hashlib
from collections.abc import Iterator, Mapping
from enum import Enum, EnumType
from functools import cache
from types import CodeType, FunctionType, ModuleType

import numpy as np
from numba.extending import is_jitted

from manpan.base.version import source_hash
from manpan.kernel.record import Record

_KERNEL = source_hash("kernel")
"""Read at import. Later, the files might no longer be the code that is running."""
_PLAIN = (int, float, str, bytes, slice, np.generic, np.dtype)


def fingerprint(function: FunctionType) -> str:
    digest = hashlib.sha256(_KERNEL.encode())
    reached, seen = [function], {function}
    for each in reached:
        described, callees = _function(each)
        digest.update(described)
        reached += [callee for callee in callees if callee not in seen]
        seen.update(callees)
    return digest.hexdigest()[:16]


@cache
def _function(function: FunctionType) -> tuple[bytes, list[FunctionType]]:
    """Its own code with the values that it names, and its callees."""
    codes = list(_codes(function.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    callees: list[FunctionType] = []

    def scope(variables: Mapping[str, object], outer: tuple[object, ...] = ()) -> object:
        return [(name, value(variables[name], outer)) for name in names if name in variables]

    def value(found: object, outer: tuple[object, ...] = ()) -> object:
        if is_jitted(found):
            parts = vars(found)
            callees.append(parts["py_func"])
            return parts["__module__"], parts["__qualname__"], sorted(parts["targetoptions"].items())
        if isinstance(found, ModuleType) and found.__name__.split(".")[0] == "manpan" and found not in outer:
            return scope(vars(found), (*outer, found))
        if isinstance(found, np.ndarray):
            return found.dtype.descr, found.shape, hashlib.sha256(found.tobytes()).hexdigest()
        if isinstance(found, type) and issubclass(found, Record):
            return found.dtype.descr
        if isinstance(found, type) and issubclass(found, tuple):
            return vars(found).get("_fields")
        if isinstance(found, EnumType):
            return value(tuple(found.__members__.items()))
        if isinstance(found, Enum):
            return value(found.value)
        if isinstance(found, tuple):
            return value(type(found)), [value(item) for item in found]
        if isinstance(found, FunctionType) and str(found.__module__).startswith("manpan."):
            callees.append(found)  # As with `register_jitable`.
        # Whatever else a name stands for is a library's, or was only met because a field has the same name.
        return found if isinstance(found, _PLAIN) else getattr(found, "__name__", "")

    constants = [each for code in codes for each in code.co_consts if each is None or each != function.__doc__]
    described = (
        (function.__module__, function.__qualname__),
        [(code.co_code, code.co_names, code.co_varnames, code.co_argcount) for code in codes],
        [each for each in constants if not isinstance(each, CodeType)],
        value(function.__defaults__),
        [value(cell.cell_contents) for cell in function.__closure__ or ()],
        scope(function.__globals__),
    )
    return repr(described).encode(), list(dict.fromkeys(callees))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _codes(inner)
