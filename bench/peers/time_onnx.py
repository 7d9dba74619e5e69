"""Prints the CPU milliseconds that one warm run of an image network takes on one ONNX Runtime thread."""

import sys
import time

import numpy
import onnxruntime

path, warm_up_runs, timed_runs = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = options.inter_op_num_threads = 1
# Untrained weights let activations fade into denormal numbers, which some processors are slow at.
options.add_session_config_entry("session.set_denormal_as_zero", "1")
session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
image = session.get_inputs()[0]
feeds = {image.name: numpy.full(image.shape, 0.5, numpy.float32)}

for _ in range(warm_up_runs):
    session.run(None, feeds)
start = time.process_time()
for _ in range(timed_runs):
    session.run(None, feeds)
print(1000 * (time.process_time() - start) / timed_runs)
