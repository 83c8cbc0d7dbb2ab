"""Reads the sounds that a table names."""

from collections.abc import Callable
from pathlib import Path

import miniaudio
import numpy as np

from railsim.content.sounds import SYNTH_PREFIX, synth_of
from railsim.schema import InputError
from railsim.schema.file_names import portable_path
from railsim.sound.synthesis import RATE, Samples, synthesise

LONGEST_SECONDS = 300
_BLOCK = 10 * RATE
_SEAM, _RAMP = RATE // 25, RATE // 500


def read_sound(name: str, asset: Callable[[str], Path], *, loops: bool) -> Samples:
    """Mono, at the mixer's rate. Raises `InputError`."""
    if name.startswith(SYNTH_PREFIX):
        return synthesise(synth_of(name))
    samples = _decoded(asset(name))
    return _without_a_seam(samples) if loops else _with_soft_ends(samples)


def _decoded(file: Path) -> Samples:
    blocks, form = [], miniaudio.SampleFormat.FLOAT32
    try:
        # In blocks, since a small file can hold hours of silence.
        with portable_path(file) as portable:
            stream = miniaudio.stream_file(str(portable), form, 1, RATE, _BLOCK)
        for block in stream:
            blocks.append(np.array(block, np.float32))
            if sum(map(len, blocks)) > LONGEST_SECONDS * RATE:
                raise InputError(f"{file}: it is longer than {LONGEST_SECONDS} s")
    except (miniaudio.MiniaudioError, OSError):
        raise InputError(f"{file}: it is not a WAV, Ogg Vorbis or FLAC file") from None
    if sum(map(len, blocks)) < 2:
        raise InputError(f"{file}: it holds no sound")
    return np.nan_to_num(np.concatenate(blocks)).clip(-1, 1)


def _without_a_seam(samples: Samples) -> Samples:
    """A loop that was not cut to fit has its end faded into its start."""
    steps, count = np.abs(np.diff(samples)), min(_SEAM, len(samples) // 4)
    if not count or abs(samples[0] - samples[-1]) <= 1.5 * np.percentile(steps, 99):
        return samples
    angles = np.linspace(0, np.pi / 2, count, dtype=np.float32)
    joined = samples[-count:] * np.cos(angles) + samples[:count] * np.sin(angles)
    return np.concatenate([joined, samples[count:-count]])


def _with_soft_ends(samples: Samples) -> Samples:
    places = np.arange(len(samples), dtype=np.float32)
    return samples * np.minimum(np.minimum(places, places[::-1]) / _RAMP, 1)
