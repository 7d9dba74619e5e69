"""librosa's log-mel spectrogram at the published settings."""

import librosa
import numpy
import stage

samples = numpy.fromfile(stage.input_path, numpy.float32)


def log_mel() -> numpy.ndarray:
    power = librosa.feature.melspectrogram(
        y=samples, sr=48000, n_fft=1440, hop_length=480, window="hamming", center=False, n_mels=32
    )
    return librosa.power_to_db(power, top_db=None)


stage.save(log_mel().T)
stage.print_time(log_mel)
