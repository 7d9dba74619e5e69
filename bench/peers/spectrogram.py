"""SciPy's spectrogram of I/Q in single precision: a Hann window, and frames that overlap by half."""

import numpy
import stage
from scipy import signal

bins = int(stage.args[0])
samples = numpy.fromfile(stage.input_path, numpy.complex64)


def power() -> numpy.ndarray:
    settings = dict(window="hann", nperseg=bins, noverlap=bins // 2, detrend=False, return_onesided=False)
    return signal.spectrogram(samples, **settings)[2]


stage.save(numpy.fft.fftshift(power(), 0).T)
stage.print_time(power)
