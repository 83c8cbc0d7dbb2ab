"""The steam locomotive: cylinders, fire, boiler, and a fireman who can be sent away."""

import math
from typing import Final

from railsim.jit import kernel
from railsim.sim_core.arithmetic import approach, clamp
from railsim.sim_core.controls import Cab
from railsim.sim_core.drives.records import BoilerState, DriveState, SteamType
from railsim.sim_core.units import ATMOSPHERE_BAR, STEP

# Shares of the water space.
GLASS_BOTTOM: Final = 0.70
GLASS_TOP: Final = 0.95
_FUSIBLE_PLUG: Final = 0.60

GOOD_FIRE: Final = 0.6  # share of the grate's capacity
AUXILIARIES_NEED_BAR: Final = 3.0  # injectors, blower and air pump
_STEAM_DENSITY: Final = 0.51  # kg/m³ for each bar absolute
_STEAM_HEAT: Final = 2600.0  # kJ/kg, from cold feed water
_FEED_SHARE: Final = 0.25  # of that heat, to bring the feed to the boil
_WATER_HEAT: Final = 4.3  # kJ/(kg·K)
_SHORTEST_CUTOFF: Final = 0.02
_NATURAL_DRAUGHT: Final = 0.02
_SHOVEL_TIME: Final = 2.0  # s
_REGULATOR_RATE: Final = 1.0  # 1/s
_REVERSING_SCREW_RATE: Final = 0.25  # 1/s


@kernel
def _chosen_cutoff(boiler: BoilerState, kind: SteamType, speed: float) -> float:
    """The cutoff at which a wide-open regulator uses what the boiler can spare."""
    reserve = boiler.pressure / kind.working_pressure - 0.85
    steam = kind.max_burn * kind.evaporation * clamp(1.0 + 10.0 * reserve, 0.4, 2.0)
    per_cutoff = _STEAM_DENSITY * (boiler.pressure + ATMOSPHERE_BAR) * kind.swept_per_metre * speed
    return min(steam / max(per_cutoff, 1e-6), kind.max_cutoff)


@kernel
def _work_cylinders(
    drive: DriveState, kind: SteamType, cab: Cab, speed: float, regulator: float
) -> None:
    boiler = drive.boiler
    drive.level = approach(drive.level, regulator, _REGULATOR_RATE)
    wanted = (
        _chosen_cutoff(boiler, kind, speed) if cab.auto_cutoff else cab.cutoff * kind.max_cutoff
    )
    boiler.cutoff = approach(boiler.cutoff, max(wanted, _SHORTEST_CUTOFF), _REVERSING_SCREW_RATE)
    admitted = (boiler.pressure + ATMOSPHERE_BAR) * drive.level * boiler.cutoff
    if boiler.pressure <= 0.0:
        admitted = 0.0
    # The steam expands hyperbolically after the cutoff.
    mean_bar = admitted * (1.0 - math.log(boiler.cutoff)) * kind.diagram_factor - kind.back_pressure
    drive.force = max(mean_bar, 0.0) * 1e5 * kind.swept_per_metre * kind.efficiency
    boiler.steam_used = _STEAM_DENSITY * admitted * kind.swept_per_metre * speed
    drive.engine_speed = speed * kind.turns_per_metre


@kernel
def run_steam(drive: DriveState, kind: SteamType, cab: Cab, speed: float, regulator: float) -> None:
    _work_cylinders(drive, kind, cab, speed, regulator)
    boiler = drive.boiler
    level = boiler.water / kind.water_space
    if cab.auto_fireman:
        wanting = kind.working_pressure - boiler.pressure
        blower = clamp(wanting * 2.0, 0.0, 1.0)
        damper = clamp(1.0 + wanting * 3.0, 0.0, 1.0)
        # He lets the water fall while steam is short, and fills up when there is some to spare.
        low_mark = 0.75 if wanting > 1.0 else 0.80
        boiler.feeding = level < (low_mark + 0.04 if boiler.feeding else low_mark)
        injectors = (1.0 if boiler.feeding else 0.0) + (1.0 if level < GLASS_BOTTOM + 0.02 else 0.0)
        shovel = boiler.fire < GOOD_FIRE * kind.grate_capacity
        door = 0.0
    else:
        blower, damper = cab.blower, cab.damper
        injectors = (1.0 if cab.injector_left else 0.0) + (1.0 if cab.injector_right else 0.0)
        shovel = cab.shovel
        door = 1.0 if cab.firehole or cab.shovel else 0.0

    boiler.shovel_wait = max(boiler.shovel_wait - STEP, 0.0)
    if shovel and boiler.shovel_wait == 0.0:
        coal = min(kind.shovel_mass, boiler.tender_coal, kind.grate_capacity - boiler.fire)
        boiler.tender_coal -= coal
        boiler.fire += coal
        boiler.shovel_wait = _SHOVEL_TIME
    if level < _FUSIBLE_PLUG:
        boiler.fire = 0.0
    if boiler.pressure < AUXILIARIES_NEED_BAR:
        blower *= boiler.pressure / AUXILIARIES_NEED_BAR
        injectors = 0.0

    exhaust = boiler.steam_used / (kind.max_burn * kind.evaporation)
    draught = max(exhaust + blower * kind.blower_draught, _NATURAL_DRAUGHT)
    draught = min(draught, 1.0) * damper * (1.0 - door / 2.0)
    thickness = min(2.0 * boiler.fire / (GOOD_FIRE * kind.grate_capacity), 1.0)
    burnt = min(kind.max_burn * draught * thickness * STEP, boiler.fire)
    boiler.fire -= burnt

    room = max(kind.water_space - boiler.water, 0.0)
    fed = min(injectors * kind.injector_rate * STEP, boiler.tender_water, room)
    boiler.tender_water -= fed
    reseats_at = kind.safety_valve - (0.3 if boiler.blowing_off else 0.0)
    boiler.blowing_off = boiler.pressure > reseats_at
    blown = 1.5 * kind.max_burn * kind.evaporation if boiler.blowing_off else 0.0
    drawn = min((boiler.steam_used + blown) * STEP, boiler.water)
    boiler.water += fed - drawn

    # The hot water is the store: it boils at about 100·p^¼ °C, so a bar takes 25/p^¾ K.
    root = math.sqrt(boiler.pressure + ATMOSPHERE_BAR)
    kelvin_per_bar = 25.0 / (root * math.sqrt(root))
    steam_per_bar = boiler.water * _WATER_HEAT * kelvin_per_bar / _STEAM_HEAT
    steam_per_bar += _STEAM_DENSITY * kind.steam_space / 1000.0
    gain = burnt * kind.evaporation - drawn * (1.0 - _FEED_SHARE) - fed * _FEED_SHARE
    boiler.pressure = max(boiler.pressure + gain / steam_per_bar, 0.0)
