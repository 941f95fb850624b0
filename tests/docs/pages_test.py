"""Holds the manual's text to the checkout: each sample has a test, and each link and name exists.

Usage: pages_test.py PAGE...
"""

import re
import sys
import unittest
from pathlib import Path

from extract import CHECKOUT, FENCE, files_of, samples_of, topic_of

PAGES = {Path(name).resolve(): Path(name).read_text(encoding="utf-8") for name in sys.argv[1:]}
NEED_NO_TEST = {"sh", "console", "text", "yaml"}
PRODUCT = ("include", "python", "src", "cuda_on_cpu", "cmake", "bench")


def text_under(*folders: str) -> str:
    files = (path for folder in folders for path in (CHECKOUT / folder).rglob("*") if path.is_file())
    return "\n".join(
        path.read_text(encoding="utf-8", errors="replace") for path in files if path.suffix != ".pyc"
    )


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def lines_of(text: str) -> str:
    """Without their indents, and so that `in` matches whole lines only."""
    return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Pages(unittest.TestCase):
    tests = text_under("tests")

    def is_used(self, page: Path, name: str) -> bool:
        """A test names the sample, or builds a project of the page that does."""
        topic = topic_of(page)
        if f"{topic}/{name}" in self.tests:
            return True
        project = files_of(page).get("CMakeLists.txt", "")
        is_part = name == "CMakeLists.txt" or name in re.split(r"[()\s]", project)
        return is_part and f"add_subdirectory(${{samples}}/{topic} " in self.tests

    def test_no_fence_escapes_the_extraction(self) -> None:
        for page, text in PAGES.items():
            with self.subTest(page=page):
                self.assertEqual(re.findall(r"^[ >]*(?:```|~~~).*", FENCE.sub("", text), re.MULTILINE), [])

    def test_every_sample_is_used_by_a_test(self) -> None:
        for page in PAGES:
            for sample in samples_of(page):
                with self.subTest(f"{page}:{sample.line}"):
                    if sample.is_quotation:
                        source = (CHECKOUT / sample.name).read_text(encoding="utf-8")
                        self.assertTrue(lines_of(sample.text) in lines_of(source), f"not in {sample.name}")
                    elif sample.name:
                        self.assertTrue(self.is_used(page, sample.name), f"no test uses {sample.name}")
                    else:
                        self.assertIn(sample.language, NEED_NO_TEST, "name the fence: see CONTRIBUTING.md")

    def test_the_checkers_reports_are_of_programs_that_the_tests_run(self) -> None:
        programs = {path.name for path in (CHECKOUT / "tests/cuda_on_cpu/faults").iterdir()}
        self.assertEqual(set(re.findall(r"[\w-]+__\w+\.cu", "".join(PAGES.values()))) - programs, set())

    def test_links_lead_somewhere(self) -> None:
        for page, text in PAGES.items():
            prose = re.sub(r"`[^`]*`", "", FENCE.sub("", text))
            for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
                with self.subTest(page=page, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_readme_lists_every_page(self) -> None:
        readme = CHECKOUT / "README.md"
        listed = re.findall(r"^\| \[.*?\]\((.*?)\)", PAGES[readme], re.MULTILINE)
        self.assertEqual(set(PAGES) - {CHECKOUT / link for link in listed}, {readme})

    def test_names_outside_the_samples_exist(self) -> None:
        in_headers = words_of(text_under("include"))
        build_files = "".join((CHECKOUT / name).read_text() for name in ("CMakeLists.txt", "run"))
        anywhere = words_of(text_under(*PRODUCT) + self.tests + build_files)
        for page, text in PAGES.items():
            with self.subTest(page=page):
                # A workflow's variables are its own.
                own = set(re.findall(r"vars\.(\w+)", text))
                self.assertEqual(set(re.findall(r"\bD?(ISOGRID_\w+)", text)) - own - anywhere, set())
                self.assertEqual(set(re.findall(r"\big::(\w+)", FENCE.sub("", text))) - in_headers, set())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
