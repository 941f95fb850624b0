"""Draws isogrid-bench's JSON reports as an SVG chart: each workload against its fastest peer."""

import argparse
import json
import math
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
DEVICES = {"cpu": "Cpu", "cuda": "Cuda", "emulator": "Emulator, checked"}
PANEL, ROW = 500, 15  # Each device has a panel, beside the others.
LEFT, RIGHT = 180, 350  # Of the bars, in their panel.
AHEAD, BEHIND, RULE = "#2b6cb0", "#c05621", "#d9d9d9"

Case = tuple[str, str, str]  # Workload, device, contender.


class Bar(NamedTuple):
    workload: str
    seconds: float
    peer: str
    ratio: float  # The peer's time over ours.


def medians_in(report: Path) -> dict[Case, float]:
    times: dict[Case, list[float]] = defaultdict(list)
    for run in json.loads(report.read_bytes())["benchmarks"]:
        # Some reports have only the median. Beside the repetitions, it does not move theirs.
        if not run.get("error_occurred") and run.get("aggregate_name", "median") == "median":
            workload, device, contender, *_ = run["name"].removesuffix("_median").split("/")
            times[workload, device, contender].append(run["real_time"] * SECONDS[run["time_unit"]])
    return {case: statistics.median(seconds) for case, seconds in times.items()}


def bars_by_device(medians: dict[Case, float]) -> dict[str, list[Bar]]:
    bars: dict[str, list[Bar]] = defaultdict(list)
    for (workload, device, contender), ours in sorted(medians.items(), key=lambda item: item[0][1]):
        peers = [
            (seconds, case[2])
            for case, seconds in medians.items()
            if case[:2] == (workload, device) and not case[2].startswith(("isogrid", "floor"))
        ]
        if contender == "isogrid" and peers:
            theirs, peer = min(peers)
            bars[device].append(Bar(workload, ours, peer, theirs / ours))
    return bars


def duration(seconds: float) -> str:
    rounded = float(f"{seconds:.3g}")
    unit = next((unit for unit in ("s", "ms", "us") if rounded >= SECONDS[unit]), "ns")
    return f"{rounded / SECONDS[unit]:g} {unit.replace('u', 'µ')}"


def draw_panel(svg: ElementTree.Element, origin: int, title: str, bars: list[Bar], octaves: range) -> None:
    def add(tag: str, text: str = "", **attributes: float | str) -> None:
        named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        ElementTree.SubElement(svg, tag, named).text = text

    def x_of(ratio: float) -> int:
        return origin + round(LEFT + (math.log2(ratio) - octaves[0]) / (len(octaves) - 1) * (RIGHT - LEFT))

    add("text", title, x=origin + 10, y=ROW, font_weight="bold")
    add("text", "The fastest peer's time / isogrid's", x=origin + LEFT, y=2 * ROW)
    for ratio in (2.0**octave for octave in octaves):
        x, bottom = x_of(ratio), (len(bars) + 3) * ROW + 4
        add("line", x1=x, x2=x, y1=3 * ROW + 3, y2=bottom, stroke="black" if ratio == 1 else RULE)
        add("text", f"{ratio:g}", x=x, y=3 * ROW, text_anchor="middle")

    for row, bar in enumerate(sorted(bars, key=lambda bar: -bar.ratio), start=4):
        y = row * ROW
        start, end = sorted((x_of(1), x_of(bar.ratio)))
        add("text", bar.workload, x=origin + 10, y=y)
        add("text", duration(bar.seconds), x=origin + LEFT - 10, y=y, text_anchor="end")
        add("rect", x=start, y=y - 10, width=end - start, height=11, fill=AHEAD if bar.ratio >= 1 else BEHIND)
        add("text", f"{bar.ratio:.2f}", x=origin + RIGHT + 45, y=y, text_anchor="end")
        add("text", bar.peer, x=origin + RIGHT + 55, y=y)


def draw(bars: dict[str, list[Bar]], titles: dict[str, str]) -> ElementTree.Element:
    logs = [math.log2(bar.ratio) for group in bars.values() for bar in group]
    octaves = range(min(math.floor(min(logs)), -1), max(math.ceil(max(logs)), 1) + 1)
    width, height = len(bars) * PANEL, (max(map(len, bars.values())) + 4) * ROW
    size = {"width": str(width), "height": str(height)}
    svg = ElementTree.Element(
        "svg",
        size,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        style="font: 12px sans-serif",
    )
    # A page's background may be dark.
    ElementTree.SubElement(svg, "rect", size, fill="white")
    for place, (device, group) in enumerate(bars.items()):
        draw_panel(svg, place * PANEL, titles.get(device, device), group, octaves)
    return svg


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, help="of several, the last with a workload counts")
    parser.add_argument("--output", "-o", required=True, type=Path)
    parser.add_argument(
        "--title",
        nargs=2,
        action="append",
        default=[],
        metavar=("DEVICE", "TEXT"),
        help="names its processor",
    )
    arguments = parser.parse_args()

    medians: dict[Case, float] = {}
    for report in arguments.reports:
        try:
            newer = medians_in(report)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            sys.exit(f"chart.py: cannot read {report} as the JSON of --benchmark_out: {error!r}")
        # Times from two runs, perhaps on two machines, are never compared.
        replaced = {case[:2] for case in newer}
        medians = {case: seconds for case, seconds in medians.items() if case[:2] not in replaced} | newer

    bars = bars_by_device(medians)
    if not bars:
        sys.exit("chart.py: no workload has a time for both isogrid and a peer")
    svg = draw(bars, DEVICES | dict(arguments.title))
    ElementTree.indent(svg)
    arguments.output.write_text(ElementTree.tostring(svg, encoding="unicode") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
