"""Exports YOLO26n to ONNX at one frame size. Its weights are random, which does not change its arithmetic."""

import os
import sys

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=os.getcwd())

from ultralytics import YOLO

width, height, destination = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
exported = YOLO("yolo26n.yaml").export(format="onnx", imgsz=(height, width), device="cpu")
os.replace(exported, destination)
