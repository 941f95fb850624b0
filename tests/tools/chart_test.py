"""Runs tools/chart.py on small reports in Google Benchmark's format."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

CHART = Path(__file__).parents[2] / "tools/chart.py"


def timed(case: str, time: float, unit: str = "us", **more: object) -> dict[str, object]:
    return {"name": f"{case}/real_time", "real_time": time, "time_unit": unit, **more}


class Chart(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.folder / "chart.svg"

    def chart(self, *reports: object, flags: tuple[str, ...] = ()) -> subprocess.CompletedProcess[str]:
        paths = [self.folder / f"report{number}.json" for number in range(len(reports))]
        for path, runs in zip(paths, reports, strict=True):
            path.write_text(json.dumps({"benchmarks": runs}))
        command: list[str | Path] = [sys.executable, CHART, *paths, "-o", self.output, *flags]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def row(self, workload: str) -> list[str | None]:
        texts = [text.text for text in ElementTree.parse(self.output).findall("{*}text")]
        return texts[texts.index(workload) + 1 :][:3]

    def test_compares_medians_with_the_fastest_peer_that_ran(self) -> None:
        self.chart(
            [
                *(timed("crops/cpu/isogrid", time) for time in (900, 1500, 9000)),
                timed("crops/cpu/isogrid", 3800, aggregate_name="mean"),
                timed("crops/cpu/floor", 1),
                timed("crops/cpu/isogrid_cc", 1),
                timed("crops/cpu/opencv", 0, error_occurred=True),
                timed("crops/cpu/halide", 3, "ms", aggregate_name="median"),
                timed("crops/cpu/halide_float", 4000),
            ]
        )
        self.assertEqual(self.row("crops"), ["1.5 ms", "2.00", "halide"])

    def test_bars_leave_one_to_either_side_on_a_log_scale(self) -> None:
        ours = [timed(f"{workload}/cuda/isogrid", 8) for workload in ("ahead", "behind")]
        self.chart([*ours, timed("ahead/cuda/cub", 32), timed("behind/cuda/cub", 4)])
        _, *bars = ElementTree.parse(self.output).findall("{*}rect")
        (ahead_x, ahead), (behind_x, behind) = (
            (int(bar.attrib["x"]), int(bar.attrib["width"])) for bar in bars
        )
        self.assertEqual(behind_x + behind, ahead_x)
        self.assertAlmostEqual(ahead, 2 * behind, delta=2)

    def test_a_later_report_replaces_a_workload_as_a_whole(self) -> None:
        first = [timed("sum/cpu/isogrid", 5), timed("sum/cpu/openmp", 1)]
        self.chart(first, [timed("sum/cpu/isogrid", 10), timed("sum/cpu/opencv", 30)])
        self.assertEqual(self.row("sum"), ["10 µs", "3.00", "opencv"])

    def test_each_device_has_a_titled_panel_beside_the_last(self) -> None:
        cases = (f"sum/{device}/{who}" for device in ("cpu", "cuda") for who in ("isogrid", "peer"))
        self.chart([timed(case, 5) for case in cases], flags=("--title", "cuda", "H100 <80 GB>"))
        texts = {text.text: text.attrib for text in ElementTree.parse(self.output).findall("{*}text")}
        self.assertEqual(texts["Cpu"]["y"], texts["H100 <80 GB>"]["y"])
        self.assertLess(int(texts["Cpu"]["x"]), int(texts["H100 <80 GB>"]["x"]))

    def test_refuses_what_it_cannot_draw(self) -> None:
        for report, words in (([timed("sum/cpu/isogrid", 5)], "a peer"), ("no runs", "report0.json")):
            done = self.chart(report)
            self.assertEqual(done.returncode, 1)
            self.assertIn(words, done.stderr)
            self.assertNotIn("Traceback", done.stderr)
            self.assertFalse(self.output.exists())


if __name__ == "__main__":
    unittest.main()
