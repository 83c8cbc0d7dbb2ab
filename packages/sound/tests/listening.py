"""Measures recorded sound."""

import numpy as np

from railsim.sound import RATE


def peak_hertz(samples, low=20, high=20_000):
    count = 8 * RATE
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), count))
    hertz = np.fft.rfftfreq(count, 1 / RATE)
    return hertz[(spectrum * ((hertz > low) & (hertz < high))).argmax()]


def worst_step(samples):
    return np.abs(np.diff(samples, axis=0)).max()
