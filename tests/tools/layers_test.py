"""Holds the library's headers to the rules of docs/architecture.md."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
INCLUDE = ROOT / "include/isogrid"


def layers() -> list[str]:
    section = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    return re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)


def included_by(header: Path, opening: str) -> list[str]:
    return re.findall(rf"^#include {opening}([^\">]+)", header.read_text(), re.MULTILINE)


class Layers(unittest.TestCase):
    def test_the_page_lists_every_folder(self) -> None:
        self.assertCountEqual(
            layers(), {header.relative_to(INCLUDE).parts[0] for header in INCLUDE.glob("*/**/*.hpp")}
        )

    def test_a_header_includes_no_later_layer(self) -> None:
        order = layers()
        for depth, layer in enumerate(order):
            # The last layer stands on the whole library.
            allowed = order[: depth + 1] + (["isogrid.hpp"] if layer == order[-1] else [])
            for header in (INCLUDE / layer).rglob("*.hpp"):
                for name in included_by(header, '"'):
                    self.assertTrue(name.startswith("isogrid/"), f"{header} includes {name}")
                    self.assertIn(name.split("/")[1], allowed, f"{header} includes {name}")

    def test_standard_headers_keep_the_users_math_flags(self) -> None:
        first = set(included_by(INCLUDE / "core/strict_math_begin.hpp", "<"))
        for layer in layers()[:-1]:
            for header in (INCLUDE / layer).rglob("*.hpp"):
                self.assertLessEqual(set(included_by(header, "<")), first, header)

    def test_the_cuda_runtime_has_no_circle(self) -> None:
        page = (ROOT / "docs/architecture.md").read_text()
        table = page.split("| Files of `runtime` |")[1].split("\n\n")[0]
        order = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE)))
        files = list((ROOT / "cuda_on_cpu/runtime").glob("*.?pp"))
        self.assertCountEqual(order, {file.stem for file in files})
        for file in files:
            for name in included_by(file, '"runtime/'):
                self.assertIn(Path(name).stem, order[: order.index(file.stem) + 1], f"{file} includes {name}")


if __name__ == "__main__":
    unittest.main()
