"""Writes the scenery of the invented lines, which is all that follows a comment in their files."""

from pathlib import Path

from dressing.sketch import Sketch
from railsim.content import dumps
from railsim.mod_runtime import load_mods

_MARK = "    // From here on the file is written by `python tools/generate.py dressing`.\n"


def _village(sketch, station, side, *, length=300, crossing=190):
    """Beside the station's building, with a few houses over the line."""
    end = station + crossing
    sketch.station(station, side * 15)
    sketch.church(station - 40, side * 150)
    sketch.crossing(end, 650)
    sketch.streets(end - length, end, side * 42, side * 108)
    sketch.streets(end - 0.4 * length, end, -side * 55)
    sketch.fields(end - length - 110, side * 50, side * 170, (90, "orchard"))


def musterbahn(sketch):
    shore = [
        (275, 156),
        (336, 111),
        (467, 89),
        (604, 100),
        (687, 145),
        (632, 189),
        (494, 211),
        (350, 200),
    ]
    sketch.lake("Mustersee", shore, [(453, 150), (488, 136), (522, 149), (488, 165)])
    sketch.wood(340, 2060, -111, -520)
    sketch.wood(690, 1500, 222, 620, "nadelwald")
    for side in (-1, 1):
        sketch.wood(900, 1500, side * 65, side * 95, "bahndamm", 90.0)
    sketch.fields(100, -15, -105, (330, "winter-cereal"), (250, "rapeseed"), (210, "grassland"))
    sketch.fields(1560, 15, 190, (150, "rapeseed"), (130, "maize"), (160, "summer-cereal"))
    sketch.crossing(2320, 900)
    sketch.church(2240, 120)
    sketch.streets(2100, 2320, 70)
    sketch.streets(2320, 2480, -60)
    sketch.river(2760, "Muster")
    sketch.power_line((1150, 1500), (2900, -1250))
    sketch.wood(3250, 3900, 14, 260, "laubwald")
    sketch.wood(3500, 4300, -14, -300)
    sketch.wind_farm((4700, -620), (5100, -480), (5450, -760), (5000, -1020), (3000, 900))
    sketch.fields(4400, 15, 150, (260, "sugar-beet"), (240, "potato"), (330, "winter-cereal"))
    sketch.hill(5500, 330, 330, 34)
    sketch.fields(5300, 70, 240, (380, "vineyard"))
    sketch.crossing(5000, 700, "track")
    sketch.power_line((4300, -48), (5900, -48), is_local=True)
    sketch.station(6515, -16)
    sketch.church(6420, -160)
    sketch.works(6480, 24)
    sketch.crossing(6260, 900, "main")
    sketch.streets(6260, 6760, -46, -116, flats=0.35)
    sketch.streets(6260, 6700, -205, -272)
    sketch.streets(5960, 6260, -46, -116)
    sketch.streets(6260, 6640, 95)
    sketch.country_road(2320, 5960, -116, -260)


def lehrbahn(sketch):
    _village(sketch, 230, -1, length=300, crossing=150)
    _village(sketch, 1055, -1, length=220, crossing=150)
    sketch.wood(1500, 2050, 14, 260)
    sketch.fields(2100, -15, -170, (300, "winter-cereal"), (220, "rapeseed"), (260, "maize"))
    sketch.power_line((2300, 900), (3200, -900))
    sketch.works(4060, 26)
    sketch.station(4065, -15)
    sketch.streets(3900, 4150, -46)


def beispielstrecke(sketch):
    _village(sketch, 3120, 1, length=380, crossing=200)
    sketch.works(3720, -22)
    sketch.wood(1100, 1750, 14, 300)
    sketch.wood(1350, 2100, -14, -220, "laubwald")
    sketch.fields(300, -15, -160, (240, "rapeseed"), (280, "winter-cereal"), (160, "maize"))
    sketch.crossing(750, 600, "track")
    sketch.river(2080, "Beispielbach")
    sketch.power_line((-300, -700), (1000, 900))
    sketch.wind_farm((2300, -650), (2750, -800), (3150, -950))


def modul_west(sketch):
    sketch.crossing(1100, 700)
    sketch.streets(900, 1100, -60)
    sketch.wood(1750, 2400, 14, 320, "nadelwald")
    sketch.fields(250, 15, 170, (260, "maize"), (300, "winter-cereal"))
    sketch.wind_farm((1700, -600), (2150, -750))


def modul_ost(sketch):
    sketch.structure("Tunnel", 512, 400.0)
    sketch.hill(712, 0, 340, 46)
    sketch.wood(530, 900, -260, 260)
    _village(sketch, 1412, 1)


def talbahn(sketch):
    stations = (380, 6425, 12675, 18825, 24675)
    for number, station in enumerate(stations):
        sketch.station(station, -15)
        start = station - 130
        sketch.church(station + 20, -150 if number % 2 else 120)
        sketch.streets(start, start + 260, -44, -108)
        sketch.streets(start + 40, start + 200, 52)
        sketch.fields(start - 110, 40, 150, (100, "orchard"))
        if number < 4:
            sketch.crossing(station + 600, 500)
            sketch.road([(start + 260, -108), (station + 600, -108)], "main")
            sketch.country_road(station + 600, stations[number + 1] - 130, -108, -60)
    sketch.works(150, 22)
    # The valley narrows as the line climbs.
    for along in range(2000, 25_000, 1300):
        for side in (-1, 1):
            right = side * (1150 - along / 75 + 90 * (along % 3))
            sketch.hill(along + 300 * side, right, 900, 45 + along / 260 + 14 * (along % 4))
    for start, length, stand in (
        (2300, 700, "laubwald"),
        (8200, 900, "mischwald"),
        (14_300, 800, "mischwald"),
        (16_900, 700, "nadelwald"),
        (20_100, 1500, "nadelwald"),
        (22_700, 900, "nadelwald"),
    ):
        sketch.wood(start, start + length, 14, 260, stand)
        sketch.wood(start + 200, start + length, -14, -75, stand)
    sketch.river(4250, "Mühlbach")
    sketch.structure("Bridge", 10_560, 240.0)
    sketch.hill(10_680, 90, 230, -24)
    sketch.structure("Tunnel", 15_700, 240.0)
    sketch.hill(15_820, 70, 230, 44)
    sketch.wood(15_720, 15_920, -60, 230)
    sketch.power_line((800, 900), (2600, -900))
    sketch.power_line((7100, 32), (8150, 32), is_local=True)
    sketch.wind_farm((12_000, 900), (12_450, 1000), (12_900, 880))


_LINES = {
    "builtin:musterbahn": (musterbahn, [0, 1, 2]),
    "builtin:lehrbahn": (lehrbahn, [0, 1, 2]),
    "example:beispielstrecke": (beispielstrecke, [0, 1, 2, 3]),
    "example:modul_west": (modul_west, [0, 1]),
    "example:modul_ost": (modul_ost, [0, 1]),
    "example:talbahn": (talbahn, [0, 1, 2, 3, 4, 6, 7, 8, 9, 11, 12, 13, 14, 16, 17, 18, 19]),
}


def write(root: Path):
    mods = load_mods([root / "mods"])
    for key, (dress, edges) in _LINES.items():
        sketch, file = Sketch(mods.line(key), edges), mods.lines.files[key]
        dress(sketch)
        text = file.read_text(encoding="utf-8").rstrip().removesuffix(")").partition(_MARK)[0]
        text += _MARK
        for name, items in sorted(sketch.lists.items()):
            rows = "".join(f"        {dumps(item, one_line=True).strip()},\n" for item in items)
            text += f"    {name}: [\n{rows}    ],\n"
        file.write_text(f"{text})\n", encoding="utf-8", newline="\n")
