"""Curves in the plan, from the origin along the real axis. Turns are radians to the left."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Final

import numpy as np
import scipy  # loads each part at its first use, which spares the game's start half a second

from railsim.content.editing.places import EditError
from railsim.content.track_standards import STANDARD_RADII, cant_for, transition_length
from railsim.i18n import translate
from railsim.track_model import Segment

LEAST_RADIUS: Final = 30.0
_GREATEST_RADIUS: Final = 25_000.0
_LONGEST: Final = 20_000.0
_MOST_TURN: Final = math.radians(200)
_NOTHING: Final = 1e-4  # m
_CANT_STEP: Final = 10.0  # mm
_CANT_PER_METRE: Final = 2.5  # mm; a ramp of 1 in 400
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)

Segments = tuple[Segment, ...]


@dataclass(frozen=True)
class Staking:
    """How a gap is staked out. A radius, transition or cant of 0 is worked out for the speed."""

    speed_kmh: float = 80.0
    radius: float = 0.0
    easements: bool = False
    transition: float = 0.0
    cant_mm: float = 0.0
    least_straight: float = 20.0

    def transition_for(self, radius: float) -> float:
        if not self.easements:
            return 0.0
        return self.transition or transition_length(0.0, 1 / radius, self.speed_kmh)


def end_of(segments: Iterable[Segment]) -> tuple[complex, float]:
    point, turn = 0j, 0.0
    for segment in segments:
        length, k0, dk = segment.len, segment.k0, segment.dk
        if dk:
            run = (_NODES + 1) * length / 2
            step = complex(np.exp(1j * run * (k0 + dk * run / 2)) @ _WEIGHTS) * length / 2
        else:
            half = k0 * length / 2
            step = cmath.rect(length * (math.sin(half) / half if half else 1.0), half)
        point += step * cmath.rect(1, turn)
        turn += length * (k0 + dk * length / 2)
    return point, turn


def least_radius(segments: Iterable[Segment]) -> float:
    """Infinite for a straight."""
    sharpest = max((max(abs(s.k0), abs(s.k0 + s.dk * s.len)) for s in segments), default=0.0)
    return 1 / sharpest if sharpest > 1e-9 else math.inf


def straight(length: float) -> Segments:
    return (Segment(float(length), 0.0, 0.0),) if length > _NOTHING else ()


def curve(turn: float, radius: float, transition: float = 0.0) -> Segments:
    """Clothoid, arc and clothoid. Transitions too long for the turn are shortened."""
    whole, curvature = abs(turn) * radius, math.copysign(1 / radius, turn)
    ramp = min(transition, whole)
    if ramp < 1.0:
        return (Segment(whole, curvature, 0.0),) if whole > _NOTHING else ()
    arc = (Segment(whole - ramp, curvature, 0.0),) if whole - ramp > _NOTHING else ()
    return Segment(ramp, 0.0, curvature / ramp), *arc, Segment(ramp, curvature, -curvature / ramp)


def load_solvers() -> None:
    """Optional: ahead of time, so that the first curve does not wait for scipy."""
    import_module("scipy.optimize")


def _chord(turn: Any, radius: float, transition: float) -> Any:
    """From end to end of a `curve`, which is symmetric. `turn` may be an array."""
    half = np.abs(turn) / 2
    ramp = np.minimum(transition, 2 * half * radius)
    ramp = np.where(ramp < 1.0, 1e-12, ramp)
    scale = np.sqrt(math.pi * radius * ramp)
    across, along = scipy.special.fresnel(ramp / scale)
    bend = ramp / (2 * radius)
    centre = along * scale - radius * np.sin(bend), across * scale + radius * np.cos(bend)
    return 2 * (centre[0] * np.cos(half) + centre[1] * np.sin(half))


def _checked(segments: Segments) -> Segments:
    if sum(segment.len for segment in segments) < 1.0:
        raise EditError(translate("edit-too-short"))
    if sum(segment.len for segment in segments) > _LONGEST:
        raise EditError(translate("edit-too-long", length=_LONGEST / 1000))
    if least_radius(segments) < LEAST_RADIUS:
        raise EditError(translate("edit-too-tight", radius=LEAST_RADIUS))
    return segments


def straight_to(point: complex) -> Segments:
    """As far ahead as the point lies."""
    return _checked(straight(point.real))


def curve_to(point: complex, *, snap: bool = False, eased_for_kmh: float = 0.0) -> Segments:
    """The curve that hits the point; with `snap`, the same turn at the nearest standard radius."""
    turn, distance = 2 * cmath.phase(point), abs(point)
    if abs(turn) > _MOST_TURN:
        raise EditError(translate("edit-behind"))
    if distance < 1.0 or abs(turn) * _GREATEST_RADIUS < distance:
        return straight_to(point)
    plain = radius = distance / (2 * abs(math.sin(turn / 2)))
    transition = 0.0
    for _ in range(2 if eased_for_kmh else 0):
        transition = min(transition_length(0.0, 1 / radius, eased_for_kmh), 0.4 * distance)
        radius = scipy.optimize.brentq(
            lambda trial, ramp: _chord(turn, trial, ramp) - distance,
            plain / 4,
            # Beyond a half circle, transitions bring the ends closer, and the radius must grow.
            plain * 1.5,
            args=(transition,),
        )
    if snap:
        radius = min(STANDARD_RADII, key=lambda standard: abs(math.log(standard / radius)))
        if plain > 1.5 * STANDARD_RADII[-1]:
            return straight_to(point)
    return _checked(curve(turn, float(radius), transition))


def two_arcs_to(point: complex, turn: float) -> Segments:
    """The two tangent arcs with equal tangent lengths that end at the point, turned so."""
    way = cmath.rect(1, turn)
    along, spread = (point * (1 + way).conjugate()).real, 2 * (1 - way.real)
    divisor = along + math.sqrt(along**2 + spread * abs(point) ** 2)
    if divisor < 1e-6:
        raise EditError(translate("edit-no-way"))
    middle = (point + abs(point) ** 2 / divisor * (1 - way)) / 2
    segments: Segments = ()
    for chord in (middle, (point - middle) / cmath.rect(1, 2 * cmath.phase(middle))):
        half = cmath.phase(chord)
        if abs(2 * half) > _MOST_TURN:
            raise EditError(translate("edit-no-way"))
        if abs(chord.imag) < _NOTHING / 10:
            segments += straight(chord.real)
        else:
            segments += curve(2 * half, abs(chord) / (2 * abs(math.sin(half))))
    return _checked(segments)


def staked_out(point: complex, turn: float, staking: Staking) -> Segments:
    """A straight; or one curve between straights; or two curves with a straight between them."""
    if abs(turn) < 2e-5 and abs(point.imag) < 2e-5 * point.real:
        return straight_to(point)
    found = _one_curve(point, turn, staking) or _two_curves(point, turn, staking)
    if not found:
        raise EditError(translate("edit-radius-unfit" if staking.radius else "edit-no-way"))
    return _checked(found)


def _one_curve(point: complex, turn: float, staking: Staking) -> Segments:
    if abs(math.sin(turn)) < 1e-4:
        return ()
    second = point.imag / math.sin(turn)
    first = point.real - second * math.cos(turn)
    room, radius = min(first, second), staking.radius

    def tangent(radius: float, transition: float) -> float:
        return float(_chord(turn, radius, transition)) / (2 * math.cos(turn / 2))

    if room < 1.0:
        return ()
    transition = staking.transition_for(radius) if radius else 0.0
    if not radius:
        radius = plain = room / math.tan(abs(turn) / 2)
        for _ in range(2):
            transition = min(staking.transition_for(radius), 0.8 * room)
            radius = scipy.optimize.brentq(
                lambda trial, ramp: tangent(trial, ramp) - room,
                plain / 100,
                plain * 1.01,
                args=(transition,),
            )
    taken = tangent(radius, transition)
    if taken > room + _NOTHING or radius < LEAST_RADIUS:
        return ()
    return straight(first - taken) + curve(turn, radius, transition) + straight(second - taken)


def _two_curves(point: complex, turn: float, staking: Staking) -> Segments:
    def attempt(radius: float, longest: float = math.inf) -> Segments:
        return _with_radius(point, turn, radius, staking, longest)

    if staking.radius:
        return attempt(staking.radius)
    low, best = LEAST_RADIUS, attempt(LEAST_RADIUS)
    # A larger radius is of no use if it is only reached by a wide loop.
    longest, high = 1.3 * sum(segment.len for segment in best), _GREATEST_RADIUS
    for _ in range(14 if best else 0):
        middle = math.sqrt(low * high)
        if found := attempt(middle, longest):
            low, best = middle, found
        else:
            high = middle
    return best and (attempt(5.0 * math.floor(low / 5), longest) or best)


def _with_radius(
    point: complex, turn: float, radius: float, staking: Staking, longest: float
) -> Segments:
    transition = staking.transition_for(radius)

    def rest(first: Any) -> Any:
        return (turn - first + math.pi) % math.tau - math.pi

    def between(first: Any) -> Any:
        """What the straight has to cover, seen along it."""
        second = rest(first)
        covered = _chord(first, radius, transition) * np.exp(-0.5j * first)
        covered = covered + _chord(second, radius, transition) * np.exp(0.5j * second)
        return point * np.exp(-1j * first) - covered

    # Closer together about zero, where the two solutions of a flat S-curve lie side by side.
    trials = np.linspace(-1, 1, 241) ** 3 * math.pi
    across, options = between(trials).imag, []
    for index in np.flatnonzero(across[:-1] * across[1:] <= 0):
        first = scipy.optimize.brentq(
            lambda each: between(each).imag, trials[index], trials[index + 1]
        )
        gap = complex(between(first))
        if abs(gap.imag) < _NOTHING and gap.real >= staking.least_straight:
            found = curve(first, radius, transition) + straight(gap.real)
            found += curve(rest(first), radius, transition)
            options.append((sum(segment.len for segment in found), found))
    length, found = min(options, key=lambda option: option[0], default=(0.0, ()))
    return found if length <= longest else ()


def cant_steps(
    segments: Segments, speed_kmh: float, cant_mm: float = 0.0
) -> tuple[tuple[float, float], ...]:
    """Cant that rises over each transition into a curve and falls over the one out of it."""
    steps, s = [(0.0, 0.0)], 0.0
    for segment in segments:
        if segment.dk:
            ends = segment.k0, segment.k0 + segment.dk * segment.len
            sharp = max(ends, key=abs)
            wanted = cant_mm or abs(cant_for(sharp, speed_kmh))
            full = math.copysign(min(wanted, math.floor(segment.len * _CANT_PER_METRE)), sharp)
            count = max(math.ceil(abs(full) / _CANT_STEP), 1)
            for step in range(count):
                share = (step + 1) / count if sharp == ends[1] else 1 - (step + 1) / count
                at = s + segment.len * (step + 0.5) / count
                steps.append((round(at, 2), round(full * share, 1) + 0.0))
        s += segment.len
    return tuple(steps) if any(cant for _, cant in steps) else ()


def offset(segments: Segments, left: float) -> Segments:
    """The parallel: exact for straights and arcs, and two clothoids for each clothoid."""
    parallel: list[Segment] = []
    for segment in (each for each in segments if each.len > 0):
        ends = segment.k0, segment.k0 + segment.dk * segment.len
        if any(abs(k) * LEAST_RADIUS > 1 - k * left for k in ends):
            raise EditError(translate("edit-too-tight", radius=LEAST_RADIUS))
        first, last = (k / (1 - k * left) for k in ends)
        turn = segment.len * sum(ends) / 2
        length = segment.len - left * turn
        if segment.dk:
            middle, half = 2 * turn / length - (first + last) / 2, length / 2
            parallel.append(Segment(half, first, (middle - first) / half))
            parallel.append(Segment(half, middle, (last - middle) / half))
        else:
            parallel.append(Segment(length, first, 0.0))
    return tuple(parallel)
