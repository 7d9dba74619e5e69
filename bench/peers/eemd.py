"""PyEMD's EEMD. The result is its plain EMD of the same samples."""

import numpy
import stage
from PyEMD import EEMD, EMD

trials, modes, sifts = map(int, stage.args[:3])
noise_share, compared_modes = float(stage.args[3]), int(stage.args[4])
signal = numpy.fromfile(stage.input_path, numpy.float32).astype(numpy.float64)

stage.save(EMD(FIXE=sifts).emd(signal, max_imf=modes)[:compared_modes])

# PyEMD scales its noise by the signal's range.
width = noise_share * signal.std() / numpy.ptp(signal)
ensemble = EEMD(trials=trials, noise_width=width, ext_EMD=EMD(FIXE=sifts), parallel=False)
ensemble.noise_seed(1)
stage.print_time(lambda: ensemble.eemd(signal, max_imf=modes))
