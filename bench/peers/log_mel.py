"""Saves librosa's log-mel spectrogram at the published settings, and prints the CPU milliseconds of one warm run."""

import sys
import time

import librosa
import numpy
import threadpoolctl

samples_path, result_path, runs = sys.argv[1], sys.argv[2], int(sys.argv[3])
samples = numpy.fromfile(samples_path, numpy.float32)


def log_mel() -> numpy.ndarray:
    power = librosa.feature.melspectrogram(
        y=samples, sr=48000, n_fft=1440, hop_length=480, window="hamming", center=False, n_mels=32
    )
    return librosa.power_to_db(power, top_db=None)


log_mel().T.astype(numpy.float32).tofile(result_path)
with threadpoolctl.threadpool_limits(1):
    start = time.process_time()
    for _ in range(runs):
        log_mel()
    print(1000 * (time.process_time() - start) / runs)
