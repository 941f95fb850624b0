"""Names what photographs show, with a pretrained ResNet-18 whose input isogrid prepares.

It needs torch, torchvision and timm, and downloads the model's 47 MB when it first runs.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import isogrid as ig
import timm
import torch
from PIL import Image, ImageOps
from torchvision import transforms

MODEL = "hf-hub:timm/resnet18.a1_in1k"
DATA = Path(__file__).resolve().parents[1] / "data"


def preparation(config: dict[str, Any]) -> ig.Pipeline:
    """The model's own: the shorter side to its length, the middle square, and ImageNet's statistics."""
    side = config["input_size"][-1]
    return (
        ig.resize(shortest_edge=int(side / config["crop_pct"]), mode="pillow_bicubic")
        | ig.center_crop(width=side, height=side)
        | ig.map(lambda v: v / 255)
        | ig.normalize(config["mean"], config["std"])
    )


def with_torchvision(photo: Image.Image, config: dict[str, Any]) -> torch.Tensor:
    side = config["input_size"][-1]
    resize = transforms.Resize(int(side / config["crop_pct"]), transforms.InterpolationMode.BICUBIC)
    normalize = transforms.Normalize(config["mean"], config["std"])
    return transforms.Compose([resize, transforms.CenterCrop(side), transforms.ToTensor(), normalize])(photo)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "photos", nargs="*", type=Path, default=[DATA / "coffee.png", DATA / "motorcycle_left.png"]
    )
    try:
        photos = {
            path: ImageOps.exif_transpose(Image.open(path)).convert("RGB")
            for path in parser.parse_args().photos
        }
    except OSError as error:
        sys.exit(f"classify.py: {error}")

    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = timm.create_model(MODEL, pretrained=True).eval().to(device)
    config, labels = timm.data.resolve_model_data_config(model), timm.data.ImageNetInfo()
    for path, photo in photos.items():
        planes = transforms.functional.pil_to_tensor(photo).to(device)
        ours = preparation(config)(planes, input_layout="chw", layout="chw")
        with torch.no_grad():
            best = model(torch.stack([ours, with_torchvision(photo, config).to(device)])).softmax(1).topk(5)
        agrees = torch.equal(*best.indices)
        print(
            f"{path.name}: {'the same' if agrees else 'another'} top five under torchvision's preprocessing"
        )
        for share, label in zip(best.values[0].tolist(), best.indices[0].tolist(), strict=True):
            print(f"  {share:6.1%}  {labels.index_to_description(label)}")


if __name__ == "__main__":
    main()
