"""Where the mix goes: to the sound card, into a WAV file, or both."""

import contextlib
import os
import sys
import wave
from collections import deque
from collections.abc import Generator, Iterator
from pathlib import Path

import miniaudio
import numpy as np

from railsim.content import atomic_writer
from railsim.sound.mixer import Mixer
from railsim.sound.synthesis import RATE, Samples

# The callback needs the interpreter's lock, and a frame may hold that for a while.
_PERIOD_MS, _PERIODS = 30, 3
# A WAV file counts its bytes in 32 bits, which is six hours.
_MOST_FRAMES = (2**32 - 100) // 4


class Output:
    """Plays `mixer`, or silence while that is `None`. `has_a_card` says whether anyone hears it.

    The recording replaces `file` when this is closed. Raises `InputError` if it cannot.
    """

    def __init__(
        self,
        file: Path | None = None,
        *,
        play: bool = True,
        backends: list[miniaudio.Backend] | None = None,
    ) -> None:
        self.mixer: Mixer | None = None
        self._closing = contextlib.ExitStack()
        self._wave: wave.Wave_write | None = None
        self._played: deque[Samples] = deque()
        self._frames_owed = 0.0
        if file:
            stream = self._closing.enter_context(atomic_writer(file))
            self._wave = self._closing.enter_context(wave.open(stream, "wb"))  # noqa: SIM115
            self._wave.setparams((2, 2, RATE, 0, "NONE", ""))
        self._closing.callback(self._write)
        self.has_a_card = play and self._open_the_card(backends)

    def close(self) -> None:
        self._closing.close()

    def advance(self, seconds: float) -> None:
        """Once a frame. Without a card to set the pace, so much more is recorded."""
        if self._wave and not self.has_a_card:
            frames, self._frames_owed = divmod(self._frames_owed + seconds * RATE + 1e-6, 1)
            self._next(int(frames))
        self._write()

    def _next(self, frames: int) -> Samples:
        block = mixer.mix(frames) if (mixer := self.mixer) else np.zeros((frames, 2), np.float32)
        if self._wave:
            self._played.append(block)
        return block

    def _write(self) -> None:
        while self._wave and self._played:
            block = self._played.popleft()[: _MOST_FRAMES - self._wave.getnframes()]
            self._wave.writeframesraw((block * 32767).round().astype(np.int16).tobytes())

    def _open_the_card(self, backends: list[miniaudio.Backend] | None) -> bool:
        def blocks() -> Generator[Samples | bytes, int, None]:
            frames = yield b""
            while True:
                frames = yield self._next(frames).tobytes()

        source = blocks()
        next(source)
        try:
            with _without_chatter():
                device = miniaudio.PlaybackDevice(
                    miniaudio.SampleFormat.FLOAT32,
                    2,
                    RATE,
                    buffersize_msec=_PERIOD_MS,
                    callback_periods=_PERIODS,
                    backends=backends,
                    app_name="railsim",
                )
                self._closing.callback(device.close)
                device.start(source)
        except miniaudio.MiniaudioError:
            return False
        return True


@contextlib.contextmanager
def _without_chatter() -> Iterator[None]:
    """ALSA writes thirty lines of its own about each card that it does not find."""
    if sys.platform != "linux":
        yield
        return
    sys.stderr.flush()
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
