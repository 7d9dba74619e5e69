"""What the peers of a stage share. Their arguments are an input file, a file for the result, then their own."""

import sys
import time
from collections.abc import Callable

import numpy

input_path, result_path, *args = sys.argv[1:]


def save(result: numpy.typing.ArrayLike) -> None:
    numpy.asarray(result, numpy.float32).tofile(result_path)


def print_time(work: Callable[[], object]) -> None:
    """Prints the CPU milliseconds of one run, from half a second of them. Warm the work up first."""
    runs, start = 0, time.process_time()
    while time.process_time() - start < 0.5:
        work()
        runs += 1
    print(1000 * (time.process_time() - start) / runs)
