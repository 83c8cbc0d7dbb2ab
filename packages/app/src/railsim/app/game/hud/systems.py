"""Top right: ten annunciators, and the rows that the drive labels itself."""

from railsim.app.game import theme
from railsim.app.game.hud.desk import percent
from railsim.app.game.hud.glyphs import draw_glyph
from railsim.app.game.theme import BLUE, GREEN, INK, MUTED, RED, YELLOW, faded, on_the_world
from railsim.i18n import translate
from railsim.sim_core import Boiler, Cab, DriveUnit, Train, Vehicle
from railsim.sim_core.views.vehicle import SLIPPING
from railsim.world_render import Canvas, Font

_PITCH, _COLUMNS = 42.0, 5
_WIDTH = _PITCH * _COLUMNS - 6
Row = tuple[str, str]


def annunciators(train: Train) -> dict[str, int | None]:
    """The colour of each one that is lit, and `None` for a dark one."""
    vehicle, cab = _powered_vehicle(train), train.cab
    is_rising = 0 < vehicle.pantograph < 1
    states = {
        "battery": (vehicle.battery, GREEN if vehicle.battery_charge > 0.2 else YELLOW),
        "pantograph": (
            vehicle.has_pantograph and vehicle.pantograph > 0,
            YELLOW if is_rising else GREEN,
        ),
        "main-switch": (vehicle.main_switch, GREEN),
        "compressor": (cab.compressor and vehicle.battery, BLUE if vehicle.compressor else GREEN),
        "parking-brake": (train.cab_vehicle.parking_brake > 0, RED),
        "sanding": (vehicle.sanding, YELLOW),
        "doors": (train.doors_unlocked, YELLOW),
        "lights": (cab.headlights and vehicle.battery, GREEN),
        # Creep control holds the wheels below a spin, but the driver must see why effort is lost.
        "slip": (vehicle.slip != 0, RED if abs(vehicle.slip) > SLIPPING else YELLOW),
        "hot": (any(drive.hot for drive in vehicle.drives), RED),
    }
    return {name: fill if is_lit else None for name, (is_lit, fill) in states.items()}


def rows(train: Train) -> list[Row]:
    vehicle, cab = _powered_vehicle(train), train.cab
    drives = vehicle.drives
    if not drives:
        return []
    drive = next((one for one in drives if one.spec.mode == cab.power_source), drives[0])
    if boiler := drive.boiler:
        shown = _steam_rows(boiler, cab)
    else:
        shown = _diesel_rows(drive) if drive.has_engine else _electric_rows(drive, vehicle)
    if len({one.spec.mode for one in drives}) > 1:
        source = drive.spec.mode.name.lower()
        shown.append((translate("row-power-source"), translate(f"source-{source}")))
    for number, handle in enumerate((cab.throttle_1, cab.throttle_2, cab.throttle_3), start=1):
        if handle:
            shown.append((translate("row-handle", number=number), percent(handle)))
    if train.has_door_control:
        doors = "doors-released" if train.doors_unlocked else "doors-locked"
        shown.append((translate("annunciator-doors"), translate(doors)))
    return shown


def draw(canvas: Canvas, train: Train) -> None:
    right = canvas.width - theme.MARGIN
    left = right - _WIDTH
    for number, (name, fill) in enumerate(annunciators(train).items()):
        x, y = left + number % _COLUMNS * _PITCH, 14 + number // _COLUMNS * 38
        canvas.rectangle(x, y, _PITCH - 6, 32, faded(theme.SHADE, 0.6), 6)
        draw_glyph(canvas, name, x + _PITCH / 2 - 3, y + 16, fill or faded(INK, 0.28))
    for number, (label, text) in enumerate(rows(train)):
        y = 100 + 19 * number
        on_the_world(canvas, left, y, label, 14, MUTED)
        on_the_world(canvas, right, y, text, 14.5, font=Font.Strong, anchor=1)


def _powered_vehicle(train: Train) -> Vehicle:
    """The driver's own, or from a driving trailer the locomotive."""
    own = train.cab_vehicle
    return own if own.drives else next((one for one in train.vehicles if one.drives), own)


def _electric_rows(drive: DriveUnit, vehicle: Vehicle) -> list[Row]:
    volts = vehicle.line_voltage * (vehicle.pantograph >= 1)
    shown = [(translate("row-wire"), translate("kilovolts", value=round(volts / 1000, 1)))]
    if amperes := drive.motor_current:
        shown.append(
            (translate("row-motor-current"), translate("amperes", value=round(amperes, -1)))
        )
    else:
        power = vehicle.tractive_effort * vehicle.speed
        shown.append(
            (translate("row-power"), translate("kilowatts", value=int(round(power / 1000, -1))))
        )
    if drive.notch:
        shown.append((translate("row-notch"), f"{drive.notch:.0f}"))
    return shown


def _diesel_rows(drive: DriveUnit) -> list[Row]:
    engine = translate("rpm", value=round(drive.engine_rpm, -1))
    if drive.engine_cranking or not drive.engine_running:
        engine = translate("engine-starting" if drive.engine_cranking else "engine-stopped")
    shown = [(translate("row-engine"), engine), (translate("row-fill"), percent(drive.fill))]
    if amperes := drive.motor_current:
        shown.append(
            (translate("row-motor-current"), translate("amperes", value=round(amperes, -1)))
        )
    else:
        gear = (
            translate("gear-shunting", number=drive.gear + 1)
            if drive.shunting_gear
            else str(drive.gear + 1)
        )
        shown.append((translate("row-gear"), gear))
    return shown


def _steam_rows(boiler: Boiler, cab: Cab) -> list[Row]:
    def by_hand_or_not(share: float, is_automatic: bool) -> str:
        return translate(
            "percent-automatic" if is_automatic else "percent", value=round(100 * share)
        )

    pressure = translate("bar", value=round(boiler.pressure, 1))
    shown = [
        (translate("row-blowing-off" if boiler.blowing_off else "row-boiler"), pressure),
        (translate("row-water-glass"), percent(min(max(boiler.water_glass, 0.0), 1.0))),
        (translate("row-fire"), by_hand_or_not(boiler.fire, cab.auto_fireman)),
        (translate("row-cutoff"), by_hand_or_not(boiler.cutoff, cab.auto_cutoff)),
    ]
    if not cab.auto_fireman:
        shown += [
            (translate("action-blower"), percent(cab.blower)),
            (translate("action-damper"), percent(cab.damper)),
            (translate("action-firehole"), translate("open" if cab.firehole else "shut")),
            (translate("row-injectors"), str(cab.injector_left + cab.injector_right)),
        ]
    return shown
