"""A function for each step. tools/list_steps.py writes this file."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from ._pipeline import Pipeline, step


class HasDLPack(Protocol):
    def __dlpack_device__(self) -> object: ...


Numbers = float | Sequence[Any] | HasDLPack

__all__ = [
    "absolute",
    "add",
    "add_alpha",
    "add_noise",
    "adjust_brightness",
    "adjust_contrast",
    "adjust_gamma",
    "adjust_hue",
    "adjust_saturation",
    "bitwise_and",
    "bitwise_not",
    "bitwise_or",
    "bitwise_xor",
    "box_blur",
    "cast",
    "center_crop",
    "clahe",
    "clamp",
    "color_matrix",
    "compare",
    "convolve",
    "crop",
    "demosaic",
    "dilate",
    "divide",
    "drop_alpha",
    "equalize",
    "erase",
    "erode",
    "flip",
    "flip_left_right",
    "flip_up_down",
    "gaussian",
    "gray",
    "hsv_to_rgb",
    "lab_to_rgb",
    "letterbox",
    "lookup",
    "map",
    "median3x3",
    "median5x5",
    "multiply",
    "normalize",
    "pad",
    "pad_to",
    "quantize",
    "quarter_turns",
    "remap",
    "reorder",
    "resize",
    "rgb_to_hsv",
    "rgb_to_lab",
    "select",
    "separable",
    "sobel_magnitude",
    "sobel_x",
    "sobel_y",
    "subtract",
    "swap_rb",
    "threshold",
    "transpose",
    "warp",
]


def resize(
    *,
    width: Numbers | None = None,
    height: Numbers | None = None,
    mode: str = "linear",
    shortest_edge: Numbers | None = None,
    longest_edge: Numbers | None = None,
    keep_aspect: int = 0,
    rounding: str = "down",
) -> Pipeline:
    """Resamples to a size, to a list of sizes, or to what keeps the aspect. The modes linear, cubic,
    area, linear_antialiased and cubic_antialiased give floats; nearest and nearest_floor keep the
    type; pillow_bilinear, pillow_bicubic and pillow_lanczos give Pillow's bytes, and
    pillow12_bilinear and the like those of its versions before 13.
    """
    return step(
        "resize",
        width=width,
        height=height,
        mode=mode,
        shortest_edge=shortest_edge,
        longest_edge=longest_edge,
        keep_aspect=keep_aspect,
        rounding=rounding,
    )


def letterbox(
    *,
    width: int,
    height: int,
    fill: Numbers = 0,
    placement: str = "center",
    mode: str = "linear",
) -> Pipeline:
    """A resize that keeps the aspect, at the center or the top_left."""
    return step(
        "letterbox",
        width=width,
        height=height,
        fill=fill,
        placement=placement,
        mode=mode,
    )


def crop(boxes: Numbers, border: Numbers | str = 0) -> Pipeline:
    """The box of x, y, width and height. Rows of boxes give an item each: all from one image, or each
    from its own.
    """
    return step("crop", boxes=boxes, border=border)


def center_crop(
    *,
    width: Numbers,
    height: Numbers,
    border: Numbers | str = 0,
) -> Pipeline:
    """The middle of each image, as torchvision takes it."""
    return step(
        "center_crop",
        width=width,
        height=height,
        border=border,
    )


def pad(
    *,
    left: Numbers = 0,
    top: Numbers = 0,
    right: Numbers = 0,
    bottom: Numbers = 0,
    border: Numbers | str = 0,
) -> Pipeline:
    """Adds margins of the border."""
    return step(
        "pad",
        left=left,
        top=top,
        right=right,
        bottom=bottom,
        border=border,
    )


def pad_to(
    *,
    width: int | None = None,
    height: int | None = None,
    border: Numbers | str = 0,
    placement: str = "top_left",
) -> Pipeline:
    """Puts each image at the top_left or the center of that size, or with none of the batch's largest."""
    return step(
        "pad_to",
        width=width,
        height=height,
        border=border,
        placement=placement,
    )


def flip(
    *,
    left_right: Numbers = 0,
    up_down: Numbers = 0,
) -> Pipeline:
    """Mirrors in the directions that are true."""
    return step("flip", left_right=left_right, up_down=up_down)


def flip_left_right() -> Pipeline:
    """Mirrors each row."""
    return step("flip_left_right")


def flip_up_down() -> Pipeline:
    """Mirrors each column."""
    return step("flip_up_down")


def transpose() -> Pipeline:
    """Exchanges rows and columns."""
    return step("transpose")


def quarter_turns(turns: Numbers) -> Pipeline:
    """Turns clockwise."""
    return step("quarter_turns", turns=turns)


def warp(
    matrix: Numbers,
    *,
    width: int,
    height: int,
    mode: str = "linear",
    border: Numbers | str = 0,
) -> Pipeline:
    """Samples where a 2 x 3 or 3 x 3 matrix takes each position of the output: by linear or cubic to
    floats, or by nearest, which keeps the type. A list of matrices gives an item each.
    """
    return step(
        "warp",
        matrix=matrix,
        width=width,
        height=height,
        mode=mode,
        border=border,
    )


def remap(
    positions: Numbers,
    *,
    mode: str = "linear",
    border: Numbers | str = 0,
) -> Pipeline:
    """Samples as `warp` does, at the x and y that the map holds for each pixel of the output."""
    return step(
        "remap",
        positions=positions,
        mode=mode,
        border=border,
    )


def add(operand: Numbers) -> Pipeline:
    """The sum. Two integers give an int32 or wider, and saturate; all else gives floats."""
    return step("add", operand=operand)


def subtract(operand: Numbers) -> Pipeline:
    """The difference, in the types of `add`."""
    return step("subtract", operand=operand)


def multiply(operand: Numbers) -> Pipeline:
    """The product, in the types of `add`."""
    return step("multiply", operand=operand)


def divide(operand: Numbers) -> Pipeline:
    """The correctly rounded quotient, to floats."""
    return step("divide", operand=operand)


def absolute() -> Pipeline:
    """The magnitude."""
    return step("absolute")


def normalize(mean: Numbers, std: Numbers) -> Pipeline:
    """(value - mean) / std, to floats."""
    return step("normalize", mean=mean, std=std)


def threshold(
    limit: Numbers,
    above: Numbers = 255,
    otherwise: Numbers = 0,
) -> Pipeline:
    """Chooses by whether a value is greater than the limit."""
    return step(
        "threshold",
        limit=limit,
        above=above,
        otherwise=otherwise,
    )


def compare(
    comparator: str,
    limit: Numbers,
    if_true: Numbers = 255,
    if_false: Numbers = 0,
) -> Pipeline:
    """Chooses by less, less_equal, greater, greater_equal, equal_to or not_equal_to."""
    return step(
        "compare",
        comparator=comparator,
        limit=limit,
        if_true=if_true,
        if_false=if_false,
    )


def clamp(low: Numbers, high: Numbers) -> Pipeline:
    """Keeps each value between the two."""
    return step("clamp", low=low, high=high)


def lookup(table: Numbers) -> Pipeline:
    """The entry for each integer. A table of rows is a color map."""
    return step("lookup", table=table)


def swap_rb() -> Pipeline:
    """BGR to RGB, and back."""
    return step("swap_rb")


def reorder(channels: Numbers) -> Pipeline:
    """The pixel that is made of those channels."""
    return step("reorder", channels=channels)


def add_alpha(alpha: Numbers) -> Pipeline:
    """Appends a channel with that value."""
    return step("add_alpha", alpha=alpha)


def drop_alpha() -> Pipeline:
    """The first three of four channels."""
    return step("drop_alpha")


def gray() -> Pipeline:
    """The BT.601 luma of RGB."""
    return step("gray")


def color_matrix(matrix: Numbers, offset: Numbers = 0) -> Pipeline:
    """The matrix times the pixel, plus the offset, to floats."""
    return step("color_matrix", matrix=matrix, offset=offset)


def cast(dtype: object) -> Pipeline:
    """Converts. To integers it rounds to the nearest even one, and saturates."""
    return step("cast", dtype=dtype)


def quantize(
    dtype: object,
    scale: Numbers,
    zero_point: Numbers = 0,
) -> Pipeline:
    """ONNX's QuantizeLinear."""
    return step(
        "quantize",
        dtype=dtype,
        scale=scale,
        zero_point=zero_point,
    )


def erase(box: Numbers, fill: Numbers = 0) -> Pipeline:
    """Fills the box of x, y, width and height. Rows of boxes are for an item each."""
    return step("erase", box=box, fill=fill)


def map(function: Callable[..., Any] | str, per: str = "channel") -> Pipeline:
    """An operation of your own, on each channel or on each pixel, fused as the others are."""
    return step("map", function=function, per=per)


def rgb_to_hsv() -> Pipeline:
    """Floats: the hue in degrees, the saturation from 0 to 1, and the value."""
    return step("rgb_to_hsv")


def hsv_to_rgb() -> Pipeline:
    """The way back, to floats."""
    return step("hsv_to_rgb")


def rgb_to_lab(*, white: float | None = None) -> Pipeline:
    """sRGB to CIE Lab, as floats with L from 0 to 100. Floats need their level of white."""
    return step("rgb_to_lab", white=white)


def lab_to_rgb(*, white: float = 255) -> Pipeline:
    """The way back, to floats from 0 to white."""
    return step("lab_to_rgb", white=white)


def adjust_brightness(
    factor: Numbers,
    *,
    white: float | None = None,
) -> Pipeline:
    """As in torchvision. Floats need their level of white, here and in the other adjustments."""
    return step("adjust_brightness", factor=factor, white=white)


def adjust_contrast(
    factor: Numbers,
    *,
    white: float | None = None,
) -> Pipeline:
    """Blends each image with the mean of its gray, as in torchvision."""
    return step("adjust_contrast", factor=factor, white=white)


def adjust_saturation(
    factor: Numbers,
    *,
    white: float | None = None,
) -> Pipeline:
    """Blends each pixel with its gray, as in torchvision."""
    return step("adjust_saturation", factor=factor, white=white)


def adjust_hue(turn: Numbers) -> Pipeline:
    """Turns the hue by -0.5 to 0.5 of a turn, as in torchvision."""
    return step("adjust_hue", turn=turn)


def adjust_gamma(
    gamma: Numbers,
    gain: Numbers = 1,
    *,
    white: float | None = None,
) -> Pipeline:
    """white * gain * (value / white) ** gamma, as in torchvision."""
    return step(
        "adjust_gamma",
        gamma=gamma,
        gain=gain,
        white=white,
    )


def equalize(mode: str = "opencv") -> Pipeline:
    """Flattens the histogram of each channel of bytes, as opencv does, or pillow and torchvision."""
    return step("equalize", mode=mode)


def clahe(
    clip_limit: float = 40,
    *,
    tiles_across: int = 8,
    tiles_down: int = 8,
) -> Pipeline:
    """OpenCV's contrast limited adaptive histogram equalization of each channel of bytes."""
    return step(
        "clahe",
        clip_limit=clip_limit,
        tiles_across=tiles_across,
        tiles_down=tiles_down,
    )


def add_noise(
    sigma: Numbers,
    *,
    seed: int,
    first_item: int = 0,
    items: Numbers | None = None,
) -> Pipeline:
    """Gaussian noise, to floats. It depends only on the seed, the position and the item's number: its
    entry in items, or else first_item plus its place.
    """
    return step(
        "add_noise",
        sigma=sigma,
        seed=seed,
        first_item=first_item,
        items=items,
    )


def bitwise_and(operand: Numbers) -> Pipeline:
    """Of integers, with a constant or with an image of their type. One channel of that serves all."""
    return step("bitwise_and", operand=operand)


def bitwise_or(operand: Numbers) -> Pipeline:
    """As `bitwise_and`."""
    return step("bitwise_or", operand=operand)


def bitwise_xor(operand: Numbers) -> Pipeline:
    """As `bitwise_and`."""
    return step("bitwise_xor", operand=operand)


def bitwise_not() -> Pipeline:
    """Inverts each bit."""
    return step("bitwise_not")


def select(if_true: Numbers, if_false: Numbers) -> Pipeline:
    """Takes the values as a mask, and chooses between two constants or images."""
    return step("select", if_true=if_true, if_false=if_false)


def convolve(weights: Numbers, border: Numbers | str = "reflect_101") -> Pipeline:
    """Rows of weights, laid over the image unmirrored, to floats."""
    return step("convolve", weights=weights, border=border)


def separable(
    across: Numbers,
    down: Numbers,
    border: Numbers | str = "reflect_101",
) -> Pipeline:
    """A filter along the rows and one down the columns, to floats."""
    return step(
        "separable",
        across=across,
        down=down,
        border=border,
    )


def gaussian(
    side: Numbers,
    sigma: Numbers = 0,
    border: Numbers | str = "reflect_101",
) -> Pipeline:
    """A Gaussian blur, to floats. A sigma of 0 is the one that OpenCV picks for that side."""
    return step(
        "gaussian",
        side=side,
        sigma=sigma,
        border=border,
    )


def box_blur(side: Numbers, border: Numbers | str = "reflect_101") -> Pipeline:
    """The mean of a square, to floats."""
    return step("box_blur", side=side, border=border)


def sobel_x(border: Numbers | str = "reflect_101") -> Pipeline:
    """The derivative along the rows, to floats."""
    return step("sobel_x", border=border)


def sobel_y(border: Numbers | str = "reflect_101") -> Pipeline:
    """The derivative down the columns, to floats."""
    return step("sobel_y", border=border)


def sobel_magnitude(border: Numbers | str = "reflect_101") -> Pipeline:
    """The length of those two, to floats."""
    return step("sobel_magnitude", border=border)


def erode(side: Numbers, border: Numbers | str = "replicate") -> Pipeline:
    """The least value of a square."""
    return step("erode", side=side, border=border)


def dilate(side: Numbers, border: Numbers | str = "replicate") -> Pipeline:
    """The largest value of a square."""
    return step("dilate", side=side, border=border)


def median3x3(border: Numbers | str = "replicate") -> Pipeline:
    """The median of a square of nine."""
    return step("median3x3", border=border)


def median5x5(border: Numbers | str = "replicate") -> Pipeline:
    """The median of a square of 25."""
    return step("median5x5", border=border)


def demosaic(layout: str) -> Pipeline:
    """RGB from a Bayer mosaic whose first pixels are rggb, grbg, gbrg or bggr, by bilinear
    interpolation.
    """
    return step("demosaic", layout=layout)
