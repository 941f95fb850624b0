"""Augments a photograph as for training, and draws each result with its mask, its boxes and a key point."""

import argparse
import sys
from pathlib import Path

import isogrid as ig
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

COFFEE = Path(__file__).parents[1] / "data/coffee.png"
SIDE, ACROSS, DOWN, GAP = 224, 4, 3, 4
# Model-labelled outlines of the default picture's cup and spoon, and the cup's handle, as parts of its sides.
CUP = [(0.28, 0.28), (0.33, 0.11), (0.48, 0.04), (0.64, 0.11), (0.69, 0.28), (0.64, 0.58), (0.52, 0.71),
       (0.42, 0.69), (0.38, 0.78), (0.32, 0.74), (0.33, 0.57)]  # fmt: skip
SPOON = [(0.54, 0.72), (0.58, 0.61), (0.64, 0.57), (0.67, 0.66), (0.64, 0.78), (0.57, 0.82)]
HANDLE = (0.36, 0.70)
COLORS = [(0, 0, 0), (0, 255, 0), (0, 160, 255)]

Bytes = NDArray[np.uint8]


def labels_of(photo: Image.Image) -> tuple[Bytes, NDArray[np.float64]]:
    """A mask with a number for each thing, and their boxes."""
    mask = Image.new("L", photo.size)
    outlines = [np.multiply(outline, photo.size) for outline in (CUP, SPOON)]
    for number, outline in enumerate(outlines, 1):
        ImageDraw.Draw(mask).polygon(outline.ravel().tolist(), number)
    return np.asarray(mask), np.array([[*outline.min(0), *outline.max(0)] for outline in outlines])


def augmentations(photo: Image.Image, seed: int) -> tuple[ig.Pipeline, ig.Pipeline]:
    """One for the photograph, and one with the same geometry for its mask."""
    draw = ig.Draws(seed, ACROSS * DOWN)
    boxes = draw.resized_crop(width=photo.width, height=photo.height, scale=(0.35, 1))
    flips = draw.chance(0.5)
    turns = draw.affine(width=SIDE, height=SIDE, degrees=25, translate=(0.05, 0.05))
    brightness, contrast, saturation, hue = draw.color_jitter(0.3, 0.3, 0.4, 0.05)

    def geometry(resizing: str, sampling: str) -> ig.Pipeline:
        cut = ig.crop(boxes) | ig.resize(width=SIDE, height=SIDE, mode=resizing) | ig.flip(left_right=flips)
        return cut | ig.warp(turns, width=SIDE, height=SIDE, mode=sampling)

    looks = ig.Pipeline(
        ig.cast("uint8"),
        ig.adjust_brightness(brightness),
        ig.adjust_contrast(contrast),
        ig.adjust_saturation(saturation),
        ig.adjust_hue(hue),
        ig.only_for(draw.chance(0.3), ig.gaussian(2 * draw.integer(1, 4) + 1, draw.uniform(1, 3))),
        ig.only_for(draw.chance(0.3), ig.add_noise(15, seed=seed)),
        ig.only_for(draw.chance(0.3), ig.erase(draw.erasing(width=SIDE, height=SIDE, scale=(0.02, 0.1)))),
    )
    return geometry("linear_antialiased", "linear") | looks, geometry("nearest", "nearest")


def contact_sheet(photo: Image.Image, seed: int) -> Image.Image:
    mask, boxes = labels_of(photo)
    for_photo, for_mask = augmentations(photo, seed)
    images, masks, geometry = for_photo(photo, dtype="uint8"), for_mask(mask), for_photo.geometry(photo)
    handle = np.multiply(HANDLE, photo.size)

    sheet = Image.new("RGB", (GAP + ACROSS * (SIDE + GAP), GAP + DOWN * (SIDE + GAP)), "white")
    for item, (image, own_mask) in enumerate(zip(images, masks, strict=True)):
        tinted = np.where(own_mask[..., None] > 0, 0.7 * image + 0.3 * np.array(COLORS)[own_mask], image)
        tile = Image.fromarray(tinted.astype(np.uint8))
        pen = ImageDraw.Draw(tile)
        for box, color in zip(geometry.forward(boxes, item), COLORS[1:], strict=True):
            if box[2] > box[0]:
                pen.rectangle(box.tolist(), outline=color, width=2)
        if geometry.shows(handle, item):
            x, y = geometry.forward(handle, item)
            pen.ellipse((x - 4, y - 4, x + 4, y + 4), "yellow")
        sheet.paste(tile, (GAP + item % ACROSS * (SIDE + GAP), GAP + item // ACROSS * (SIDE + GAP)))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", nargs="?", type=Path, default=COFFEE, help="default: a cup of coffee")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("out"), help="the folder for augmented.png")
    arguments = parser.parse_args()
    try:
        with Image.open(arguments.image) as file:
            sheet = contact_sheet(ImageOps.exif_transpose(file).convert("RGB"), arguments.seed)
        arguments.out.mkdir(parents=True, exist_ok=True)
        sheet.save(arguments.out / "augmented.png")
    except (OSError, Image.DecompressionBombError) as error:
        sys.exit(f"augment.py: {error}")
    print(f"Wrote {arguments.out / 'augmented.png'}")


if __name__ == "__main__":
    main()
