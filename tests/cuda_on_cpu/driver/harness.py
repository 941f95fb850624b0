"""What the tests of isogrid-cc share. ISOGRID_CC names the program."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CC = os.environ["ISOGRID_CC"]


def marked_lines(source: Path) -> dict[str, int]:
    """The number of each line, by its comment."""
    return {text.rpartition("// ")[2]: n for n, text in enumerate(source.read_text().splitlines(), 1)}


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="déjà vu "))
        self.addCleanup(shutil.rmtree, self.folder)

    def call(self, *command: str | Path, status: int = 0, **environment: str) -> str:
        """All that the command prints, on both streams."""
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout
