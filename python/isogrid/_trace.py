"""Traces a function for `map` into the text of a formula, which the compiled module fuses."""

from __future__ import annotations

import builtins
import inspect
import itertools
import numbers
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ._frameworks import dtype_name

# A traced value, a pixel of them, or a plain number.
Operand = Any

_serials = itertools.count()

_INFIX = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%",
    "and": "&", "or": "|", "xor": "^", "lshift": "<<", "rshift": ">>",
}  # fmt: skip
_COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}


class UntraceableError(TypeError):
    pass


class _Operators:
    """Those of a traced value, and of a pixel, which applies them to each of its channels."""

    def __pow__(self, exponent: Operand) -> Operand:
        # Products are exact where `pow` is not, and keep integers so.
        if isinstance(exponent, int) and 1 <= exponent <= 4:
            return self if exponent == 1 else self * self ** (exponent - 1)
        return pow(self, exponent)

    def __rpow__(self, base: Operand) -> Operand:
        return pow(base, self)

    def __neg__(self) -> Operand:
        return _call("negative", self)

    def __pos__(self) -> Operand:
        return self

    def __invert__(self) -> Operand:
        return _call("invert", self)

    def __abs__(self) -> Operand:
        return abs(self)

    def __floor__(self) -> Operand:
        return floor(self)

    def __ceil__(self) -> Operand:
        return -floor(-self)

    def __round__(self) -> Operand:
        return rint(self)

    def astype(self, dtype: object) -> Operand:
        return saturate_cast(self, dtype)

    def __bool__(self) -> NoReturn:
        raise UntraceableError(
            "ig.map cannot follow an `if`, `and`, `or`, `not`, `min` or `max` on a pixel's value, which "
            "is not known while it traces; write ig.where(condition, a, b), & and |, or ig.min and ig.max"
        )

    def _not_a_number(self) -> NoReturn:
        raise UntraceableError(
            "ig.map cannot make a Python number of a pixel's value, which is not known while it traces; "
            "write ig.exp and its kin in place of math's, ig.saturate_cast to convert, and ig.where to choose"
        )

    __float__ = __int__ = __index__ = _not_a_number

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Operand, **options: object) -> Operand:
        if method != "__call__" or options or ufunc.__name__ not in _UFUNCS:
            raise UntraceableError(
                f"ig.map cannot trace numpy.{ufunc.__name__}; it has ig.where, ig.exp and others"
            )
        return _apply(_UFUNCS[ufunc.__name__], *operands)

    def __array_function__(
        self, function: Callable[..., Any], _: object, operands: Sequence[Operand], options: object
    ) -> Operand:
        if function.__name__ not in ("where", "clip") or len(operands) != 3 or options:
            raise UntraceableError(
                f"ig.map cannot trace numpy.{function.__name__}; it has ig.where, ig.exp and others"
            )
        return _call("where" if function.__name__ == "where" else "clamp", *operands)

    # For the type checker. The loops below replace them.
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __rpow__


def _binary(template: str, *, reflected: bool = False) -> Callable[[Operand, Operand], Operand]:
    return lambda self, other: _apply(template, *((other, self) if reflected else (self, other)))


for _name, _sign in (_INFIX | _COMPARISONS).items():
    setattr(_Operators, f"__{_name}__", _binary(f"({{}} {_sign} {{}})"))
for _name, _sign in _INFIX.items():
    setattr(_Operators, f"__r{_name}__", _binary(f"({{}} {_sign} {{}})", reflected=True))

_UFUNCS = {
    **{
        name: f"{name}({{}})"
        for name in ("exp", "exp2", "log", "log2", "sqrt", "floor", "rint", "negative", "invert")
    },
    **{
        name: f"{name}({{}}, {{}})"
        for name in (
            "add",
            "subtract",
            "multiply",
            "divide",
            "floor_divide",
            "less",
            "less_equal",
            "greater",
            "greater_equal",
            "equal",
            "not_equal",
        )
    },
    **{"absolute": "abs({})", "minimum": "min({}, {})", "maximum": "max({}, {})", "power": "pow({}, {})"},
    **{
        "remainder": "({} % {})",
        "bitwise_and": "({} & {})",
        "bitwise_or": "({} | {})",
        "bitwise_xor": "({} ^ {})",
    },
}


class Value(_Operators):
    """One channel, as a function that is being traced sees it."""

    def __init__(self, template: str, operands: tuple[Value, ...] = ()) -> None:
        self.template, self.operands, self.serial = template, operands, next(_serials)

    def __getitem__(self, _: object) -> NoReturn:
        raise UntraceableError('this value is one channel; give ig.map per="pixel" to get them all')


class Pixel(_Operators):
    """All channels. It unpacks, indexes and slices as a tuple does."""

    def __init__(self, channels: Sequence[Value]) -> None:
        self.channels = tuple(channels)

    def __len__(self) -> int:
        return len(self.channels)

    def __iter__(self) -> Iterator[Value]:
        return iter(self.channels)

    def __getitem__(self, place: int | slice) -> Operand:
        return Pixel(self.channels[place]) if isinstance(place, slice) else self.channels[place]


def _has_channels(operand: Operand) -> bool:
    return isinstance(operand, Pixel | tuple | list) or (
        isinstance(operand, np.ndarray) and operand.ndim == 1
    )


def _value_of(operand: Operand) -> Value:
    if isinstance(operand, Value):
        return operand
    if hasattr(operand, "item") and getattr(operand, "ndim", None) == 0:
        operand = operand.item()
    if isinstance(operand, bool):
        return Value(f"bool({int(operand)})")
    if not isinstance(operand, numbers.Real):
        raise UntraceableError(f"a function for ig.map works on numbers, but has a {type(operand).__name__}")
    number = int(operand) if isinstance(operand, numbers.Integral) else float(operand)
    return Value(repr(number))


def _apply(template: str, *operands: Operand) -> Operand:
    lengths = {len(operand) for operand in operands if _has_channels(operand)}
    if not lengths:
        return Value(template, tuple(builtins.map(_value_of, operands)))
    if len(lengths) > 1:
        raise ValueError(f"pixels of {sorted(lengths)} channels meet in a function for ig.map")
    columns = [operand if _has_channels(operand) else itertools.repeat(operand) for operand in operands]
    return Pixel([_apply(template, *own) for own in zip(*columns, strict=False)])


def _call(name: str, *operands: Operand) -> Operand:
    return _apply(f"{name}({', '.join(['{}'] * len(operands))})", *operands)


class Position(NamedTuple):
    item: Operand
    row: Operand
    col: Operand


def position() -> Position:
    """Inside `map`: the value's item, row and column, as int32."""
    return Position(*builtins.map(Value, Position._fields))


def where(condition: Operand, if_true: Operand, if_false: Operand) -> Operand:
    """Inside `map`: chooses by the condition. Both values are computed."""
    return _call("where", condition, if_true, if_false)


def min(a: Operand, b: Operand) -> Operand:
    """Inside `map`: `a`, unless `b` is less."""
    return _call("min", a, b)


def max(a: Operand, b: Operand) -> Operand:
    """Inside `map`: `a`, unless `b` is greater."""
    return _call("max", a, b)


def clamp(value: Operand, low: Operand, high: Operand) -> Operand:
    return _call("clamp", value, low, high)


def abs(value: Operand) -> Operand:
    """Inside `map`: the magnitude."""
    return _call("abs", value)


def fma(a: Operand, b: Operand, c: Operand) -> Operand:
    """Inside `map`: a * b + c with one rounding."""
    return _call("fma", a, b, c)


def sqrt(value: Operand) -> Operand:
    """Inside `map`: the correctly rounded root."""
    return _call("sqrt", value)


def floor(value: Operand) -> Operand:
    """Inside `map`: the whole number at or below, as a float."""
    return _call("floor", value)


def rint(value: Operand) -> Operand:
    """Inside `map`: the nearest whole number, as a float. A tie goes to the even one."""
    return _call("rint", value)


def exp(value: Operand) -> Operand:
    """Inside `map`: a float32, within 4 ulp."""
    return _call("exp", value)


def exp2(value: Operand) -> Operand:
    """Inside `map`: a float32, within 4 ulp."""
    return _call("exp2", value)


def log(value: Operand) -> Operand:
    """Inside `map`: a float32, within 7 ulp."""
    return _call("log", value)


def log2(value: Operand) -> Operand:
    """Inside `map`: a float32, within 5 ulp."""
    return _call("log2", value)


def pow(base: Operand, exponent: Operand) -> Operand:
    """Inside `map`: exp2(exponent * log2(base)), as a float32."""
    return _call("pow", base, exponent)


def saturate_cast(value: Operand, dtype: object) -> Operand:
    """Inside `map`: converts as the step `cast` does."""
    return _call(dtype_name(dtype), value)


def _line(names: Sequence[str], results: Sequence[Value]) -> str:
    """A value gets a name if it is used twice, or if its text is long."""
    uses, needed, waiting = Counter(result.serial for result in results), {}, list(results)
    while waiting:
        value = waiting.pop()
        if value.serial not in needed:
            needed[value.serial] = value
            uses.update(operand.serial for operand in value.operands)
            waiting += value.operands

    def bare(value: Value) -> str:
        return texts[value.serial][1:-1] if texts[value.serial].startswith("(") else texts[value.serial]

    texts: dict[int, str] = {}
    statements: list[str] = []
    for serial, value in sorted(needed.items()):
        is_infix = value.template.startswith("(")
        texts[serial] = value.template.format(
            *(texts[each.serial] if is_infix else bare(each) for each in value.operands)
        )
        if value.operands and (uses[serial] > 1 or len(texts[serial]) > 100):
            statements.append(f"t{len(statements)} = {bare(value)}; ")
            texts[serial] = f"t{len(statements) - 1}"
    return f"{', '.join(names)} -> {''.join(statements)}{', '.join(bare(result) for result in results)}"


def _trace(function: Callable[..., Operand], channels: int, *, as_pixel: bool) -> str:
    names = [f"c{place}" for place in range(channels)] if as_pixel or channels > 1 else ["v"]
    values = [Value(name) for name in names]
    result = function(Pixel(values)) if as_pixel else function(*values)
    results = list(result) if _has_channels(result) else [result]
    if not results:
        raise ValueError("a function for ig.map gives no channel")
    return _line(names, [_value_of(each) for each in results])


def formula_of(function: Callable[..., Operand], per: object) -> str:
    """It has a line for each number of channels, from 1 to 4, that a function of a pixel takes."""
    if not callable(function):
        raise TypeError(
            f"map takes a function or the text of a formula, but gets a {type(function).__name__}"
        )
    if per != "pixel":
        return _trace(function, 1, as_pixel=False)
    parameters = inspect.signature(function).parameters.values()
    required = sum(
        each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD for each in parameters
    )
    if required > 1:
        return _trace(function, required, as_pixel=False)
    lines, errors = [], []
    for channels in range(1, 65):
        try:
            lines.append(_trace(function, channels, as_pixel=True))
        except (IndexError, ValueError) as error:
            errors.append(error)
        if lines and channels >= 4:
            return "\n".join(lines)
    raise errors[2]
