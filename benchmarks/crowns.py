"""Scores the built-in crown detector on labelled images: `python benchmarks/crowns.py FOLDER`.

The folder holds `OSBS_029.tif` and `2019_YELL_2_541000_4977000_image_crop.png` with their labels,
from DeepForest's `src/deepforest/data`. The imagery is NEON's, at 0.1 m a pixel, and the crowns
were labelled by the authors of DeepForest (Weinstein and others).
"""

import csv
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import shapely
from PIL import Image
from scipy.optimize import linear_sum_assignment

from railsim.vision import BUILT_IN, load_detector, survey

SAMPLE, LEAST_IOU = 0.1, 0.4
TUNED_ON, HELD_OUT = "2019_YELL_2_541000_4977000_image_crop.png", "OSBS_029.tif"
CORNERS = "xmin", "ymin", "xmax", "ymax"


def labels_of(image):
    if image.with_suffix(".csv").exists():
        rows = csv.DictReader(image.with_suffix(".csv").read_text("utf-8").splitlines())
        return np.array([[float(row[corner]) for corner in CORNERS] for row in rows])
    boxes = ElementTree.parse(image.with_suffix(".xml")).findall("object/bndbox")
    return np.array([[float(box.findtext(corner)) for corner in CORNERS] for box in boxes])


def crowns_in(path):
    """Found as the editor finds them, window by window. In pixels of the image."""
    image = Image.open(path).convert("RGB").convert("RGBA")

    def pixels(window):
        box = np.array([window.west, -window.north, window.east, -window.south]) / SAMPLE
        part = image.crop(box.round().astype(int).tolist())
        return np.asarray(part.resize((window.width, window.height), Image.Resampling.BILINEAR))

    area = shapely.box(0, -image.height * SAMPLE, image.width * SAMPLE, 0)
    finds = survey(area, BUILT_IN, load_detector(BUILT_IN, path.parent), pixels).finds
    middles = np.array([(find.east, -find.north) for find in finds])
    halves = np.array([[find.length / 2] for find in finds])
    return np.hstack([middles - halves, middles + halves]) / SAMPLE


def score(path):
    """Labels, finds, precision, recall and F1. A label and a find count for one match only."""
    found, labelled = (shapely.box(*boxes.T) for boxes in (crowns_in(path), labels_of(path)))
    shared = shapely.area(shapely.intersection(found[:, None], labelled))
    matches = shared >= LEAST_IOU * (shapely.area(found)[:, None] + shapely.area(labelled) - shared)
    hits = int(matches[linear_sum_assignment(matches, maximize=True)].sum())
    finds, labels = matches.shape
    return labels, finds, hits / finds, hits / labels, 2 * hits / (finds + labels)


if __name__ == "__main__":
    print("| Image | Crowns | Finds | Precision | Recall | F1 |\n|---|--:|--:|--:|--:|--:|")
    for name in (TUNED_ON, HELD_OUT):
        labels, finds, *shares = score(Path(sys.argv[1]) / name)
        print(f"| {name} | {labels} | {finds} | {' | '.join(f'{one:.2f}' for one in shares)} |")
