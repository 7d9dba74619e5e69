"""Times PyEMD's EEMD on one thread, and writes its plain EMD of the same samples for comparison."""

import os
import sys
import time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from PyEMD import EEMD, EMD

samples_path, modes_path = sys.argv[1:3]
trials, modes, sifts = map(int, sys.argv[3:6])
noise_share = float(sys.argv[6])
signal = np.fromfile(samples_path, np.float32).astype(np.float64)

EMD(FIXE=sifts).emd(signal, max_imf=modes)[:modes].astype(np.float32).tofile(modes_path)

# PyEMD scales its noise by the signal's range.
width = noise_share * signal.std() / np.ptp(signal)
ensemble = EEMD(trials=trials, noise_width=width, ext_EMD=EMD(FIXE=sifts), parallel=False)
ensemble.noise_seed(1)
start = time.process_time()
ensemble.eemd(signal, max_imf=modes)
print((time.process_time() - start) * 1000)
