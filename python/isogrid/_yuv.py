"""Frames as decoders hand them out. A pipeline reads them as RGB floats from 0 to 255."""

from typing import Literal

from ._frameworks import Array

Matrix = Literal["bt601", "bt709", "bt2020"]
Range = Literal["limited", "full"]


class YuvFrame:
    """The planes of one frame, which it borrows, and their encoding."""

    format: str

    def __init__(self, planes: tuple[Array, ...], matrix: Matrix, range: Range) -> None:
        self.planes, self.matrix, self.range = planes, matrix, range

    def __repr__(self) -> str:
        shapes = ", ".join(str(tuple(plane.shape)) for plane in self.planes)
        return f"<{self.format} of {shapes}, {self.matrix}, {self.range}>"


class _SemiPlanar(YuvFrame):
    def __init__(
        self, luma: Array, chroma: Array, *, matrix: Matrix = "bt601", range: Range = "limited"
    ) -> None:
        super().__init__((luma, chroma), matrix, range)


class Nv12(_SemiPlanar):
    """Luma of H x W bytes, and chroma of H/2 x W/2 x 2 with U first. Halves round up."""

    format = "Nv12"


class Nv21(_SemiPlanar):
    """As Nv12, with V first."""

    format = "Nv21"


class P010(_SemiPlanar):
    """As Nv12, with 10 bits at the top of each uint16."""

    format = "P010"


class I420(YuvFrame):
    """Luma of H x W bytes, and U and V of H/2 x W/2 each."""

    format = "I420"

    def __init__(
        self, luma: Array, u: Array, v: Array, *, matrix: Matrix = "bt601", range: Range = "limited"
    ) -> None:
        super().__init__((luma, u, v), matrix, range)


class Yuyv(YuvFrame):
    """H x W x 2 bytes: each pixel's luma, and in turn the U and the V of its pair."""

    format = "Yuyv"

    def __init__(self, pixels: Array, *, matrix: Matrix = "bt601", range: Range = "limited") -> None:
        super().__init__((pixels,), matrix, range)
