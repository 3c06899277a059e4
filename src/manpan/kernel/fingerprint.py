"""The key under which a compiled function is cached: a hash of all that compiling it reads, and of nothing else.

numba's own cache does not notice a change to a callee, a constant or a record in another file, and would run stale
code.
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
"""The hash of kernel/. It is taken at import, because later the files might differ from the code that is running."""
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
    """Return a description of the function's code and of the values that it refers to, and a list of its callees."""
    codes = list(_codes(function.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    callees: list[FunctionType] = []

    def scope(variables: Mapping[str, object], outer: tuple[object, ...] = ()) -> object:
        return [(name, value(variables[name], outer)) for name in names if name in variables]

    def value(referent: object, outer: tuple[object, ...] = ()) -> object:
        if is_jitted(referent):
            parts = vars(referent)
            callees.append(parts["py_func"])
            return parts["__module__"], parts["__qualname__"], sorted(parts["targetoptions"].items())
        if isinstance(referent, ModuleType) and referent.__name__.split(".")[0] == "manpan" and referent not in outer:
            return scope(vars(referent), (*outer, referent))
        if isinstance(referent, np.ndarray):
            return referent.dtype.descr, referent.shape, hashlib.sha256(referent.tobytes()).hexdigest()
        if isinstance(referent, type) and issubclass(referent, Record):
            return referent.dtype.descr
        if isinstance(referent, type) and issubclass(referent, tuple):
            return vars(referent).get("_fields")
        if isinstance(referent, EnumType):
            return value(tuple(referent.__members__.items()))
        if isinstance(referent, Enum):
            return value(referent.value)
        if isinstance(referent, tuple):
            return value(type(referent)), [value(item) for item in referent]
        if isinstance(referent, FunctionType) and str(referent.__module__).startswith("manpan."):
            callees.append(referent)  # Compiled code can call a plain function, as with `register_jitable`.
        # Any other object belongs to a library, or was reached only because a record's field shares its name.
        return referent if isinstance(referent, _PLAIN) else getattr(referent, "__name__", "")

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
