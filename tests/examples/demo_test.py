"""Runs the program named by ISOGRID_DEMO as a user would, and holds its files against NumPy and Pillow."""

import io
import os
import resource
import signal
import struct
import subprocess
import tempfile
import unittest
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

COFFEE = Path(__file__).parents[2] / "examples/data/coffee.png"
SIDE = 224
MEAN = np.array([123.7, 116.3, 103.5])
STDDEV = np.array([58.4, 57.1, 57.4])
JPEG_DECODERS_DIFFER_BY = 4  # grey levels, from their rounding


def resized(rgb: np.ndarray, x: int, y: int, width: int, height: int) -> np.ndarray:
    """The box, with black outside the picture, at SIDE x SIDE in grey levels."""
    margin = 100
    padded = np.pad(rgb.astype(float), ((margin, margin), (margin, margin), (0, 0)))
    box = padded[margin + y : margin + y + height, margin + x : margin + x + width]
    for length in (height, width):
        centres = np.clip((np.arange(SIDE) + 0.5) * length / SIDE - 0.5, 0, length - 1)
        first = centres.astype(int)
        weight = (centres - first)[:, None, None]
        box = (box[first] * (1 - weight) + box[np.minimum(first + 1, length - 1)] * weight).swapaxes(0, 1)
    return box


def encoded(picture: Image.Image, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def rgb_png(width: int, height: int, bits: int, rows: bytes, interlaced: bool = False) -> bytes:
    """For what Pillow does not write: 16-bit colour, interlacing, and a header that lies."""
    header = struct.pack(">IIBBBBB", width, height, bits, 2, 0, 0, interlaced)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


class DemoTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.folder / "out"
        with Image.open(COFFEE) as coffee:
            self.coffee = coffee.convert("RGB")
        self.small = self.coffee.resize((90, 60))

    def demo(
        self, *arguments: str, limit: Callable[[], None] | None = None
    ) -> subprocess.CompletedProcess[str]:
        command = [os.environ["ISOGRID_DEMO"], *arguments]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8", preexec_fn=limit
        )

    def file(self, contents: bytes, name: str = "picture") -> str:
        (self.folder / name).write_bytes(contents)
        return name

    def crops(self, *arguments: str) -> np.ndarray:
        """The tensor of a run that must succeed, as images in grey levels."""
        result = self.demo(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return np.asarray(np.load(self.out / "crops.npy").transpose(0, 2, 3, 1) * STDDEV + MEAN)

    def assert_loads_as(self, name: str, expected: Image.Image, tolerance: float = 0.02) -> None:
        rgb = np.asarray(expected.convert("RGB"))
        [crop] = self.crops(name, "--box", f"0,0,{expected.width},{expected.height}")
        np.testing.assert_allclose(crop, resized(rgb, 0, 0, *expected.size), rtol=0, atol=tolerance)

    def assert_refused(
        self, arguments: list[str], *words: str, limit: Callable[[], None] | None = None
    ) -> None:
        """One line with these words, exit status 1, and every file as it was."""

        def files() -> dict[Path, int]:
            return {path: path.stat().st_mtime_ns for path in self.folder.rglob("*") if path.is_file()}

        before = files()
        result = self.demo(*arguments, limit=limit)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stderr, r"\Aisogrid-demo: .+\n\Z")
        for word in words:
            self.assertIn(word, result.stderr)
        self.assertEqual(files(), before)


class Results(DemoTest):
    def test_default_run_reports_each_executor_and_writes_both_files(self) -> None:
        report = self.demo().stdout
        self.assertRegex(report, r"Cpu +\d+\.\d+ ms")
        self.assertRegex(report, r"Emulator +\d+\.\d+ ms +same bits")
        self.assertRegex(report, r"Cuda +(skipped|\d+\.\d+ ms +same bits)")
        self.assertEqual(sorted(path.name for path in self.out.iterdir()), ["crops.npy", "crops.png"])
        tensor = np.load(self.out / "crops.npy")
        self.assertEqual((tensor.dtype, tensor.shape), (np.float32, (8, 3, SIDE, SIDE)))

    def test_tensor_and_sheet_hold_the_boxes_in_order(self) -> None:
        boxes = [(40, 8, 90, 60), (-20, -30, 100, 90), (550, 350, 120, 100), (7, 9, 1, 1), (0, 0, 600, 400)]
        crops = self.crops(
            *(word for box in boxes for word in ("--box", ",".join(map(str, box)))), str(COFFEE)
        )
        self.assertEqual(len(crops), len(boxes))
        with Image.open(self.out / "crops.png") as sheet:
            for index, (crop, box) in enumerate(zip(crops, boxes, strict=True)):
                np.testing.assert_allclose(crop, resized(np.asarray(self.coffee), *box), rtol=0, atol=0.02)
                top, left = (4 + cell * (SIDE + 4) for cell in divmod(index, 4))
                tile = np.asarray(sheet)[top : top + SIDE, left : left + SIDE]
                np.testing.assert_allclose(tile, crop, rtol=0, atol=0.51)

    def test_box_that_misses_the_picture_is_black_with_a_warning(self) -> None:
        self.assertIn("outside", self.demo("--box", "600,0,9,9").stderr)
        np.testing.assert_allclose(self.crops("--box", "600,0,9,9"), 0, atol=0.001)

    def test_built_in_boxes_fit_a_picture_of_one_pixel(self) -> None:
        crops = self.crops(self.file(encoded(Image.new("RGB", (1, 1), (9, 80, 200)), "PNG")))
        np.testing.assert_allclose(crops - (9, 80, 200), 0, atol=0.001)

    def test_paths_may_hold_spaces_and_accents(self) -> None:
        self.assert_loads_as(self.file(encoded(self.small, "PNG"), "café crème $HOME 'n° 1'.png"), self.small)
        self.assertEqual(self.demo("--out", "été 1/b").returncode, 0)
        self.assertTrue((self.folder / "été 1/b/crops.png").is_file())

    def test_help_states_the_limit_and_writes_nothing(self) -> None:
        self.assertIn("250 megapixels", self.demo("--help").stdout)
        self.assertFalse(self.out.exists())


class Formats(DemoTest):
    def test_png_of_every_colour_type(self) -> None:
        for mode in ("1", "L", "LA", "P", "RGB", "RGBA"):
            with self.subTest(mode):
                picture = self.small.convert(mode)
                if "A" in mode:
                    picture.putalpha(100)
                self.assert_loads_as(self.file(encoded(picture, "PNG")), picture)

    def test_png_of_sixteen_bits(self) -> None:
        rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in np.asarray(self.small, int) * 256 + 99)
        self.assert_loads_as(self.file(rgb_png(self.small.width, self.small.height, 16, rows)), self.small)

    def test_interlaced_png(self) -> None:
        adam7 = [
            (0, 8, 0, 8),
            (0, 8, 4, 8),
            (4, 8, 0, 4),
            (0, 4, 2, 4),
            (2, 4, 0, 2),
            (0, 2, 1, 2),
            (1, 2, 0, 1),
        ]
        passes = [np.asarray(self.small)[top::down, left::across] for top, down, left, across in adam7]
        rows = b"".join(b"\0" + row.tobytes() for pixels in passes for row in pixels)
        png = rgb_png(self.small.width, self.small.height, 8, rows, interlaced=True)
        self.assert_loads_as(self.file(png), self.small)

    def test_jpeg_of_every_kind(self) -> None:
        for mode in ("L", "RGB", "CMYK"):
            for progressive in (False, True):
                with self.subTest(mode, progressive=progressive):
                    jpeg = encoded(self.small.convert(mode), "JPEG", progressive=progressive)
                    self.assert_loads_as(
                        self.file(jpeg), Image.open(io.BytesIO(jpeg)), JPEG_DECODERS_DIFFER_BY
                    )

    def test_phone_jpeg_is_turned_upright_and_may_end_in_a_video(self) -> None:
        for orientation in range(1, 9):
            with self.subTest(orientation=orientation):
                exif = Image.Exif()
                exif[0x0112] = orientation
                jpeg = encoded(self.small, "JPEG", exif=exif, icc_profile=bytes(70_000)) + b"ftypmp42" * 999
                upright = ImageOps.exif_transpose(Image.open(io.BytesIO(jpeg)))
                self.assert_loads_as(self.file(jpeg), upright, JPEG_DECODERS_DIFFER_BY)


class Refusals(DemoTest):
    def test_what_is_no_image(self) -> None:
        self.assert_refused(["gone.png"], "'gone.png'", "No such file")
        self.assert_refused(["."], "directory")
        self.assert_refused([self.file(b"")], "empty")
        self.assert_refused([self.file(b"Dear reader,\n" * 99)], "not a PNG or JPEG")
        self.assert_refused([self.file(encoded(self.small, "BMP"))], "not a PNG or JPEG")
        self.assertFalse(self.out.exists())

    def test_cut_off_files(self) -> None:
        for kind, progressive in (("PNG", False), ("JPEG", False), ("JPEG", True)):
            whole = encoded(self.coffee, kind, progressive=progressive)
            for length in (20, 33, 200, len(whole) // 3, len(whole) * 9 // 10, len(whole) - 2):
                with self.subTest(kind, progressive=progressive, length=length):
                    self.assert_refused([self.file(whole[:length])], "cut off")

    def test_damaged_png(self) -> None:
        self.assert_refused([self.file(rgb_png(9, 9, 8, b"too few rows"))], "damaged")

    def test_what_is_over_a_limit(self) -> None:
        for side in (15_812, 100_000, 2**31 - 1):
            self.assert_refused([self.file(rgb_png(side, side, 8, b""))], "250 megapixels")
        jpeg = encoded(self.small, "JPEG").replace(struct.pack(">BHH", 8, 60, 90), b"\x08\xff\xff\xff\xff")
        self.assert_refused([self.file(jpeg)], "250 megapixels")
        os.truncate(self.folder / self.file(b""), 2**30 + 1)
        self.assert_refused(["picture"], "1024 MiB")
        self.assert_refused(["--box=0,0,1,1"] * 1001, "limit of 1000")

    def test_bad_flags(self) -> None:
        for box in (
            "1,2,3",
            "1,2,3,4,5",
            "a,b,c,d",
            "1,2,3,4.5",
            "1 2 3 4",
            "0,0,0,5",
            "0,0,5,-1",
            "0,0,9999999999,1",
        ):
            with self.subTest(box):
                self.assert_refused(["--box", box], f"--box {box}")
        self.assert_refused(["--box"], "--box")
        self.assert_refused(["--boxes"], "--boxes")

    def test_output_that_cannot_be_written(self) -> None:
        self.assert_refused(["--box=0,0,9,9", "--out", self.file(b"mine")], "cannot write 'picture'")
        (self.out / "crops.png").mkdir(parents=True)
        self.assert_refused(["--box=0,0,9,9"], "cannot write 'out/crops.png'")

    def test_write_that_fails_halfway_keeps_the_earlier_output(self) -> None:
        def small_files_only() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.crops("--box=0,0,9,9")
        self.assert_refused(["--box=5,5,9,9"], "cannot write 'out/crops.npy'", limit=small_files_only)


if __name__ == "__main__":
    unittest.main()
