"""Train protection: PZB, Sifa, LZB and GNT behind one country-neutral interface."""

from railsim.sim_core.protection.causes import Cause, Intervention, Recovery
from railsim.sim_core.protection.fitting import fit_protection, pack_devices, set_train_data
from railsim.sim_core.protection.indicators import Lamp
from railsim.sim_core.protection.records import (
    Alert,
    DeviceRecord,
    Protection,
    Sensors,
    SignalState,
)
from railsim.sim_core.protection.spec import (
    NO_SAFETY,
    GermanSafety,
    NoSafety,
    PzbVariant,
    Safety,
    SifaKind,
    TrainCategory,
)
from railsim.sim_core.protection.supervision import read_device, supervise
from railsim.sim_core.protection.view import ProtectionView

__all__ = [
    "NO_SAFETY",
    "Alert",
    "Cause",
    "DeviceRecord",
    "GermanSafety",
    "Intervention",
    "Lamp",
    "NoSafety",
    "Protection",
    "ProtectionView",
    "PzbVariant",
    "Recovery",
    "Safety",
    "Sensors",
    "SifaKind",
    "SignalState",
    "TrainCategory",
    "fit_protection",
    "pack_devices",
    "read_device",
    "set_train_data",
    "supervise",
]
