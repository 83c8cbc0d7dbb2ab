"""Battery, pantograph and main switch."""

from typing import Final

from railsim.jit import kernel
from railsim.sim_core.arithmetic import approach, clamp
from railsim.sim_core.controls import Cab
from railsim.sim_core.drives.records import SupplyState, SupplyType, TractionBlock
from railsim.sim_core.units import STEP

NOMINAL_VOLTAGES: Final = (0.0, 15_000.0, 25_000.0, 3_000.0, 1_500.0, 750.0)
"""By `Supply`."""
CRANKING_NEEDS_CHARGE: Final = 0.15
_STANDING_CURRENT: Final = 12.0  # A
_CRANKING_CURRENT: Final = 450.0
_RECHARGE_TIME: Final = 3600.0  # s
_LOWERING_TIME_SHARE: Final = 0.6


@kernel
def run_supply(
    supply: SupplyState, kind: SupplyType, cab: Cab, system: int, in_neutral_section: bool
) -> None:
    """`system` is the `Supply` of the track under the vehicle."""
    if kind.battery_capacity > 0.0:
        current = (_STANDING_CURRENT if cab.battery else 0.0) + (
            _CRANKING_CURRENT if supply.cranking else 0.0
        )
        change = 1.0 / _RECHARGE_TIME if supply.generating else -current / kind.battery_capacity
        supply.charge = clamp(supply.charge + change * STEP, 0.0, 1.0)
    supply.live = not kind.has_battery or (cab.battery and supply.charge > 0.0)

    if cab.pantograph and supply.live and kind.has_collector:
        supply.pantograph = approach(supply.pantograph, 1.0, kind.pantograph_rate)
    else:
        rate = kind.pantograph_rate / _LOWERING_TIME_SHARE
        supply.pantograph = approach(supply.pantograph, 0.0, rate)
    supply.line_voltage = 0.0 if in_neutral_section else NOMINAL_VOLTAGES[system]

    fault = TractionBlock.None_
    if not supply.live:
        fault = TractionBlock.BatteryFlat if cab.battery else TractionBlock.BatteryOff
    elif kind.source_suffices and kind.has_collector:
        supply.line_voltage = max(supply.line_voltage, kind.source_voltage)
    elif supply.pantograph < 1.0:
        fault = TractionBlock.PantographDown
    elif in_neutral_section:
        fault = TractionBlock.NeutralSection
    elif system == 0:
        fault = TractionBlock.NoLineVoltage
    elif not kind.systems >> system & 1:
        fault = TractionBlock.WrongSupply
    if fault == TractionBlock.None_ and not cab.main_switch:
        fault = TractionBlock.MainSwitchOpen
    supply.fault = fault
    supply.main_switch = fault == TractionBlock.None_
