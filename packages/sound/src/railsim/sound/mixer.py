"""Mixes the voices into two channels. It is compiled, and runs on the sound card's thread."""

import math
import threading
from typing import Final, NamedTuple

import numpy as np

from railsim.jit import Record, Table, entry, is_cached, kernel, new_table, python_view
from railsim.sound.synthesis import RATE, Samples

VOICES: Final = 64
# Shares of the way to its target that a value goes with each sample, so that nothing steps.
_GAIN_EASE: Final = 1 / (0.015 * RATE)
_PITCH_EASE: Final = 1 / (0.03 * RATE)
_ROOM_EASE: Final = 1 / (0.12 * RATE)
_SILENT: Final = 1e-4
_WALL_CUTOFF: Final = 1 - math.exp(-math.tau * 1100 / RATE)
_WALL_GAIN: Final = 0.55
# A reverberator after Schroeder: four combs for each ear, of lengths with no common divisor.
_COMBS: Final = (2311, 2741, 3271, 3929, 2383, 2819, 3191, 4027)
_COMB_FEEDBACK: Final = 0.8
_CEILING: Final = 0.9
_LIMITER_RELEASE: Final = 1 / (0.4 * RATE)


class _Voice(Record):
    start: int  # in the bank
    length: int  # 0 while it is free
    position: float  # negative before it begins
    rate: float
    wanted_rate: float
    left: float
    right: float
    wanted_left: float
    wanted_right: float
    clarity: float  # 1 leaves it as it is; less dulls it, as distance does
    dulled: float
    loops: bool
    is_ending: bool
    is_outdoors: bool  # heard through the wall, and echoed by a tunnel


class _Room(Record):
    volume: float
    wall: float
    reverb: float
    wanted_volume: float
    wanted_wall: float
    wanted_reverb: float
    loudest: float
    clock: int


@kernel
def _play(voice: _Voice, bank: Samples, buses: Samples) -> None:
    bus = 2 if voice.is_outdoors else 0
    position, rate, left, right = voice.position, voice.rate, voice.left, voice.right
    start, length, dulled = voice.start, voice.length, voice.dulled
    for frame in range(len(buses)):
        if position >= length:
            if not voice.loops:
                voice.length = 0
                return
            position %= length
        if position >= 0:
            # The bank repeats each sound's first sample after its last.
            index = int(position)
            before, after = bank[start + index], bank[start + index + 1]
            dulled += (before + (after - before) * (position - index) - dulled) * voice.clarity
            buses[frame, bus] += dulled * left
            buses[frame, bus + 1] += dulled * right
        position += rate
        rate += (voice.wanted_rate - rate) * _PITCH_EASE
        left += (voice.wanted_left - left) * _GAIN_EASE
        right += (voice.wanted_right - right) * _GAIN_EASE
    voice.position, voice.rate, voice.left, voice.right = position, rate, left, right
    voice.dulled = dulled if abs(dulled) > 1e-20 else 0.0
    if voice.is_ending and left + right < _SILENT:
        voice.length = 0


@kernel
def _through_the_room(room: _Room, memory: Samples, ear: int, outdoors: float) -> float:
    """`memory` has a row for each comb, and a last one for the states of the filters."""
    echo = 0.0
    for comb in range(4 * ear, 4 * ear + 4):
        slot = room.clock % _COMBS[comb]
        heard = memory[comb, slot]
        memory[8, comb] += (heard - memory[8, comb]) * 0.45
        # The offset keeps a dying echo from the slow arithmetic of denormal numbers.
        memory[comb, slot] = outdoors * room.reverb + memory[8, comb] * _COMB_FEEDBACK + 1e-15
        echo += heard
    outdoors += 0.4 * echo
    first, second = 8 + 2 * ear, 9 + 2 * ear
    memory[8, first] += (outdoors - memory[8, first]) * _WALL_CUTOFF
    memory[8, second] += (memory[8, first] - memory[8, second]) * _WALL_CUTOFF
    return float(outdoors + (_WALL_GAIN * memory[8, second] - outdoors) * room.wall)


@entry
def _mix(
    voices: Table[_Voice], rooms: Table[_Room], bank: Samples, memory: Samples, buses: Samples
) -> None:
    """The result is left in the first two of the four columns of `buses`."""
    for index in range(len(voices)):
        if voices[index].length:
            _play(voices[index], bank, buses)
    room = rooms[0]
    for frame in range(len(buses)):
        room.clock += 1
        room.volume += (room.wanted_volume - room.volume) * _GAIN_EASE
        room.wall += (room.wanted_wall - room.wall) * _ROOM_EASE
        room.reverb += (room.wanted_reverb - room.reverb) * _ROOM_EASE
        left = buses[frame, 0] + _through_the_room(room, memory, 0, buses[frame, 2])
        right = buses[frame, 1] + _through_the_room(room, memory, 1, buses[frame, 3])
        # Rather than clip, all is turned down at once, and slowly up again.
        loudest = room.loudest + (_CEILING - room.loudest) * _LIMITER_RELEASE
        room.loudest = max(loudest, abs(left), abs(right), _CEILING)
        gain = room.volume * _CEILING / room.loudest
        buses[frame, 0], buses[frame, 1] = left * gain, right * gain


class Clip(NamedTuple):
    """A sound's place in a mixer."""

    start: int
    length: int


class Heard(NamedTuple):
    """How a voice reaches the ears."""

    left: float
    right: float
    rate: float = 1.0
    clarity: float = 1.0
    is_outdoors: bool = False


class Mixer:
    """One thread may call `mix` while another changes the voices."""

    def __init__(self) -> None:
        self._voices, self._rooms = new_table(_Voice, VOICES), new_table(_Room, 1)
        self._rows, self._room = python_view(self._voices), python_view(self._rooms)[0]
        self._bank: Samples = np.zeros(0, np.float32)
        self._memory = np.zeros((len(_COMBS) + 1, max(_COMBS)), np.float32)
        self._lock = threading.Lock()
        self.set_volume(1.0)

    def add(self, samples: Samples) -> Clip:
        clip = Clip(len(self._bank), len(samples))
        self._bank = np.concatenate([self._bank, samples, samples[:1]], dtype=np.float32)
        return clip

    def set_volume(self, volume: float) -> None:
        self._room.wanted_volume = volume

    def set_room(self, wall: float, reverb: float) -> None:
        """Each from 0 to 1: how far the listener is indoors, and how far in a tunnel."""
        self._room.wanted_wall, self._room.wanted_reverb = wall, reverb

    def start(self, clip: Clip, heard: Heard, *, loops: bool, at: float = 0.0) -> int | None:
        """The voice's number, or `None` if all are busy. A loop fades in.

        `at` is how many seconds into the sound it begins; before its start, it waits.
        """
        with self._lock:
            number = next((n for n in range(VOICES) if not self._rows[n].length), None)
            if number is not None:
                voice = self._rows[number]
                self.adjust(number, heard)
                voice.left, voice.right = (0.0, 0.0) if loops else heard[:2]
                voice.start, voice.length = clip
                voice.position, voice.rate, voice.dulled = at * RATE * heard.rate, heard.rate, 0.0
                voice.loops, voice.is_ending = loops, False
                voice.is_outdoors = heard.is_outdoors
        return number

    def adjust(self, number: int, heard: Heard) -> None:
        # The kernel checks no bounds, so a wild rate would read outside the bank.
        if not (0 < heard.rate < 100 and math.isfinite(heard.left + heard.right + heard.clarity)):
            raise ValueError(f"a voice cannot be {heard}")
        voice = self._rows[number]
        voice.wanted_left, voice.wanted_right, voice.wanted_rate, voice.clarity = heard[:4]

    def stop(self, number: int) -> None:
        """It fades out, and its number is free for another."""
        voice = self._rows[number]
        voice.wanted_left, voice.wanted_right, voice.is_ending = 0.0, 0.0, True

    def mix(self, frames: int) -> Samples:
        """The next `(frames, 2)` samples, none beyond ±0.9."""
        buses = np.zeros((frames, 4), np.float32)
        with self._lock:
            _mix(self._voices, self._rooms, self._bank, self._memory, buses)
        return np.ascontiguousarray(buses[:, :2])


def mixer_is_compiled() -> bool:
    return is_cached(_mix)


def compile_mixer() -> None:
    """Or load it from the cache."""
    Mixer().mix(1)
