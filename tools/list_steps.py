"""Writes what follows from the steps in src/pipeline/steps: Python's functions and the manual's table.

Usage: PYTHONPATH=build/release/python python3 tools/list_steps.py
"""

import re
import textwrap
from pathlib import Path

from isogrid import _core
from isogrid._arguments import Parameter, parameters_of_steps

ROOT = Path(__file__).resolve().parents[1]
ANNOTATIONS = {
    "integer": "int",
    "wide_integer": "int",
    "real": "float",
    "text": "str",
    "dtype": "object",
    "formula": "Callable[..., Any] | str",
    "border": "Numbers | str",
}
HEAD = '''"""A function for each step. tools/list_steps.py writes this file."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from ._pipeline import Pipeline, step


class HasDLPack(Protocol):
    def __dlpack_device__(self) -> object: ...


Numbers = float | Sequence[Any] | HasDLPack
'''


def signature(parameters: list[Parameter], *, annotated: bool) -> list[str]:
    words = []
    for each in parameters:
        if each.by_keyword and "*" not in words:
            words.append("*")
        optional = " | None" if not each.is_required and each.default is None else ""
        word = f"{each.name}: {ANNOTATIONS.get(each.kind, 'Numbers')}{optional}" if annotated else each.name
        default = repr(each.default).replace("'", '"')
        words.append(word if each.is_required else f"{word}{' = ' if annotated else '='}{default}")
    return words


def one_a_line(words: list[str], indent: str) -> str:
    return "".join(f"\n{indent}    {word}," for word in words) + f"\n{indent}" * bool(words)


def function(name: str, summary: str) -> str:
    parameters = parameters_of_steps()[name]
    lines = textwrap.wrap(summary, 96)
    docstring = lines[0] if len(lines) == 1 else "\n    ".join([*lines, ""])
    arguments = [f'"{name}"', *(f"{each.name}={each.name}" for each in parameters)]
    call = ", ".join(arguments) if len(arguments) < 4 else one_a_line(arguments, "    ")
    words = signature(parameters, annotated=True)
    head = ", ".join(words) if len(words) < 3 else one_a_line(words, "")
    return f'\n\ndef {name}({head}) -> Pipeline:\n    """{docstring}"""\n    return step({call})\n'


def files() -> dict[Path, str]:
    steps = [(name, summary) for name, summary, _ in _core.list_of_steps()]
    names = one_a_line([f'"{name}"' for name, _ in sorted(steps)], "")
    module = f"{HEAD}\n__all__ = [{names}]\n" + "".join(function(*each) for each in steps)
    rows = [
        f"| `{name}({', '.join(signature(parameters_of_steps()[name], annotated=False))})` | {summary} |\n"
        for name, summary in steps
    ]
    page, heading = ROOT / "docs/pipelines.md", "| Step | Gives |\n|---|---|\n"
    manual = re.sub(rf"{re.escape(heading)}(\|.*\n)*", lambda _: heading + "".join(rows), page.read_text())
    return {ROOT / "python/isogrid/_steps.py": module, page: manual}


if __name__ == "__main__":
    for path, content in files().items():
        path.write_text(content)
