"""Prints pycocotools' average precision, a JSON line for each LABELS.json DETECTIONS.json pair of arguments."""

import contextlib
import io
import json
import sys

from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval


def precision_of(labels, detections):
    """Indexed by IoU threshold, recall and class; -1 for a class without labels."""
    truth = COCO()
    truth.dataset = labels
    truth.createIndex()
    evaluation = COCOeval(truth, truth.loadRes(detections) if detections else COCO(), "bbox")
    evaluation.params.areaRng = evaluation.params.areaRng[:1]
    evaluation.params.maxDets = [100]
    evaluation.evaluate()
    evaluation.accumulate()
    return evaluation.eval["precision"][:, :, :, 0, 0]


def figures(precision):
    def mean(values):
        return float(values[values > -1].mean()) if (values > -1).any() else None

    return {"ap50": mean(precision[0]), "ap50to95": mean(precision)}


def as_one_class(labels, detections):
    boxes = {}
    for found in detections:
        box = boxes.setdefault((found["image_id"], found["track_id"]), {**found, "category_id": 1, "score": 0})
        box["score"] += found["score"]
    annotations = [{**label, "category_id": 1} for label in labels["annotations"]]
    return {**labels, "annotations": annotations}, list(boxes.values())


for paths in zip(sys.argv[1::2], sys.argv[2::2]):
    labels, detections = (json.load(open(path, encoding="utf-8")) for path in paths)
    with contextlib.redirect_stdout(io.StringIO()):
        merged = precision_of(*as_one_class(labels, detections))
        precision = precision_of(labels, detections)
    by_class = {kind["name"]: figures(precision[:, :, place]) for place, kind in enumerate(labels["categories"])}
    print(json.dumps({"overall": figures(precision), "classesIgnored": figures(merged), **by_class}))
