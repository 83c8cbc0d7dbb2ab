"""What can be known of the sources of a sound table without decoding or playing them."""

import os
from pathlib import Path
from typing import BinaryIO, Final

from railsim.content.diagnostics import suggestion
from railsim.schema import InputError

SYNTH_PREFIX: Final = "synth:"
SYNTHS: Final = (
    *("rolling-low", "rolling-mid", "rolling-high", "rolling"),
    *("traction-low", "traction-mid", "traction-high", "traction"),
    *("air", "compressor", "horn", "buzzer", "squeal", "diesel", "fan", "whistle", "rain"),
    *("joint", "contactor", "click", "chuff", "thunder"),
)
"""What may follow `synth:`."""

# FLAC, a tag that may stand before it, and the forms of WAV that have other chunks.
_OTHER_BEGINNINGS = (b"fLaC", b"ID3", b"RF64", b"riff", b"RIFX")
_HEAD = 512
_MOST_CHUNKS = 1000


def synth_of(source: str) -> str:
    """The name after `synth:`. Raises `InputError` if there is no such sound."""
    if (name := source.removeprefix(SYNTH_PREFIX)) not in SYNTHS:
        raise InputError(f"there is no sound `{source}`{suggestion(name, SYNTHS)}")
    return name


def header_fault(file: Path) -> str:
    """Why a sound file will not play, as far as its header shows; else nothing."""
    try:
        with file.open("rb") as stream:
            head = stream.read(_HEAD)
            if head.startswith(b"RIFF") and head[8:12] == b"WAVE":
                return "" if _has_samples(stream) else "holds no sound"
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    if head.startswith(_OTHER_BEGINNINGS) or (head.startswith(b"OggS") and b"\x01vorbis" in head):
        return ""
    return "is not a WAV, Ogg Vorbis or FLAC file"


def _has_samples(wave: BinaryIO) -> bool:
    wave.seek(12)
    for _ in range(_MOST_CHUNKS):
        chunk = wave.read(8)
        size = int.from_bytes(chunk[4:], "little")
        if chunk.startswith(b"data"):
            return bool(size and wave.read(1))
        wave.seek(size + size % 2, os.SEEK_CUR)
    return False
