"""Turns the arguments of a step into what the compiled module takes, and into text."""

import functools
import operator
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._frameworks import dtype_name, framework_of
from ._trace import formula_of

# The kinds of parameter that stay on a GPU if they are there, and the type that they need.
_BORROWED = {"boxes": "int32", "floats": "float32", "table": None}

# Among the arguments that a pipeline keeps of a step: the flags of `only_for`.
ONLY_FOR = "only_for"


class Parameter(NamedTuple):
    name: str
    kind: str
    by_keyword: bool
    is_required: bool
    default: Any


@functools.cache
def parameters_of_steps() -> dict[str, list[Parameter]]:
    return {name: [Parameter(*each) for each in parameters] for name, _, parameters in _core.list_of_steps()}


def _is_bare(value: object) -> bool:
    return isinstance(value, bool | int | float | list | tuple | range)


def _kept(step: str, parameter: Parameter, value: Any) -> Any:  # noqa: ANN401
    """What the step keeps of an array or a number: a copy, but for what it reads whenever it runs."""
    framework = framework_of(value)
    if (
        parameter.kind == "choice"
        and not _is_bare(value)
        and (hasattr(value, "getbands") or getattr(value, "ndim", 0) > 1)
    ):
        return value
    if framework.on_gpu and parameter.kind in _BORROWED:
        is_list = getattr(value, "ndim", 0) > {"crop": 1, "warp": 2}.get(step, 0)
        if is_list and parameter.kind == "boxes" and "int" not in str(value.dtype):
            raise TypeError(f"{step}: boxes on a GPU are integers, but these are {value.dtype}; round them")
        if is_list:
            return framework.dense(value, _BORROWED[parameter.kind])
    numbers = framework.on_host(value)
    if numbers.dtype.kind not in "biuf":
        raise TypeError(f"{step}: {parameter.name} takes numbers, but is {value!r:.100}")
    return numbers.tolist() if _is_bare(value) else numbers.astype(numbers.dtype.newbyteorder("="), order="C")


def kept_arguments(step: str, given: dict[str, Any]) -> dict[str, Any]:
    """As a pipeline stores, prints and pickles them. Those that have their defaults are left out."""
    if step not in parameters_of_steps():
        raise ValueError(f"there is no step named {step!r}; there are {', '.join(parameters_of_steps())}")
    parameters = {parameter.name: parameter for parameter in parameters_of_steps()[step]}
    if unknown := given.keys() - parameters.keys():
        raise TypeError(f"{step} has no parameter {min(unknown)!r}; it has {', '.join(parameters) or 'none'}")
    kept = {}
    for name, parameter in parameters.items():
        value = given.get(name, parameter.default)
        if value is None and not parameter.is_required and parameter.default is None:
            continue
        if value is None or (isinstance(value, str) and not value):
            raise TypeError(f"{step}: {name} has to be given, but is {value!r}")
        if parameter.kind == "dtype":
            value = dtype_name(value)
        elif parameter.kind == "wide_integer":
            value = operator.index(value) % 2**64
        elif not isinstance(value, str):
            value = (
                formula_of(value, given.get("per"))
                if parameter.kind == "formula"
                else _kept(step, parameter, value)
            )
        if type(value) is not type(parameter.default) or value != parameter.default:
            kept[name] = value
    return kept


def compiled_step(step: str, arguments: dict[str, Any]) -> _core.Steps:
    kinds = {parameter.name: parameter.kind for parameter in parameters_of_steps()[step]}

    def passed(name: str, value: Any) -> object:  # noqa: ANN401
        if isinstance(value, str):
            return value
        if _is_bare(value):
            return np.array(value), True
        shared = framework_of(value).shared(value)
        if kinds[name] == "choice" and getattr(value, "ndim", 2) > 1:
            return _core.read_images(shared, False, _core.Steps())
        return shared, False

    return _core.make_step(step, {name: passed(name, value) for name, value in arguments.items()})


def _text_of(value: Any) -> str:  # noqa: ANN401
    if isinstance(value, str) or (_is_bare(value) and np.size(value) <= 16):
        return repr(value)
    if isinstance(value, np.ndarray) and value.size <= 16:
        return repr(value.tolist())
    shape = np.shape(value) if not hasattr(value, "shape") else value.shape
    return f"<{' x '.join(map(str, shape))} of {getattr(value, 'dtype', 'numbers')}>"


def text_of_step(step: str, arguments: dict[str, Any]) -> str:
    texts, by_name = [], False
    for parameter in parameters_of_steps()[step]:
        by_name = by_name or parameter.by_keyword or not parameter.is_required
        if parameter.name in arguments:
            texts.append((f"{parameter.name}=" if by_name else "") + _text_of(arguments[parameter.name]))
    call = f"ig.{step}({', '.join(texts)})"
    return f"ig.only_for({_text_of(arguments[ONLY_FOR])}, {call})" if ONLY_FOR in arguments else call
