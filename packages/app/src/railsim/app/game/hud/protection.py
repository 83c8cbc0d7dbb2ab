"""Bottom left: the lamps of PZB, Sifa, LZB and GNT, and the values of the cab signal."""

from railsim.app.game import theme
from railsim.app.game.theme import BLACK, BLUE, INK, MUTED, RED, YELLOW, faded
from railsim.i18n import translate
from railsim.sim_core import Train
from railsim.world_render import Canvas, Font

_WIDTH = 328.0
_FULL_BAR_METRES = 4000.0
LAMPS = {
    "pzb_befehl": INK,
    "pzb_500hz": RED,
    "pzb_1000hz": YELLOW,
    "sifa": INK,
    "lzb_b": BLUE,
    "lzb_ue": BLUE,
    "lzb_g": RED,
    "lzb_s": RED,
    "lzb_h": RED,
    "lzb_ende": YELLOW,
    "lzb_e40": INK,
    "lzb_v40": INK,
    "lzb_stoerung": YELLOW,
    "gnt_bereit": BLUE,
    "gnt_ue": BLUE,
    "gnt_b": RED,
    "gnt_stoerung": YELLOW,
}
"""Besides the blue ones that are named after a speed. The legend of each is `lamp-<name>`."""


def draw(canvas: Canvas, train: Train, time: float) -> None:
    lamps, values = train.protection.lamps, train.protection.values
    fitted = [name for name in LAMPS if name in lamps]
    speeds = sorted(name for name in lamps if name.isdecimal())
    rows = [
        ("", 19.5, speeds + [name for name in fitted if name[:3] not in ("lzb", "gnt")]),
        (translate("system-lzb"), 13.5, [name for name in fitted if name.startswith("lzb")]),
        (translate("system-gnt"), 13.5, [name for name in fitted if name.startswith("gnt")]),
    ]
    rows = [row for row in rows if row[2]]
    if not rows:
        return
    height = 12 + sum(2 * radius + 8 for _, radius, _ in rows) + (58 if values else 0)
    left, y = theme.MARGIN, canvas.height - 12 - height
    width = _WIDTH if values or len(rows) > 1 else 14 + 44.8 * len(rows[0][2])
    theme.housing(canvas, left, y, width, height)
    if values:
        _draw_values(canvas, values, left + 12, y + 10)
        y += 58
    y += 10
    for title, radius, names in rows:
        x = left + (44 if title else 10) + radius
        canvas.text(left + 12, y + radius, title, 11.5, MUTED)
        for name in names:
            legend = name if name.isdecimal() else translate(f"lamp-{name}")
            is_lit = lamps[name].is_lit(time)
            _draw_lamp(
                canvas, (x, y + radius), radius, legend, LAMPS.get(name, BLUE), is_lit=is_lit
            )
            x += 2 * radius + (3.9 if title else 5.8)
        y += 2 * radius + 8


def _draw_lamp(
    canvas: Canvas,
    centre: tuple[float, float],
    radius: float,
    legend: str,
    fill: int,
    *,
    is_lit: bool,
) -> None:
    if is_lit:
        canvas.disc(centre, radius + 3, faded(fill, 0.28))
    canvas.disc(centre, radius, fill if is_lit else BLACK)
    if not is_lit:
        canvas.ring(centre, radius - 0.7, faded(fill, 0.28), 1.2)
    size = radius * (0.88 if len(legend) <= 2 else 0.68 if len(legend) <= 4 else 0.57)
    canvas.text(
        *centre, legend, size, BLACK if is_lit else faded(fill, 0.5), font=Font.Strong, anchor=0.5
    )


def _draw_values(canvas: Canvas, values: dict[str, float], x: float, y: float) -> None:
    width = _WIDTH - 24
    canvas.rectangle(x, y, width, 50, BLACK, 6)
    shown = [
        (translate(message), f"{values[name]:.0f}".zfill(digits), fill)
        for name, message, digits, fill in (
            ("mfa_v_soll", "mfa-permitted", 1, RED),
            ("mfa_v_ziel", "mfa-target", 3, YELLOW),
            ("mfa_zielentfernung", "mfa-distance", 1, YELLOW),
            ("gnt_v_soll", "gnt-permitted", 1, BLUE),
        )
        if name in values
    ]
    for number, (label, figure, fill) in enumerate(shown):
        middle = x + width * (number + 0.5) / len(shown)
        canvas.text(middle, y + 10, label, 11, MUTED, anchor=0.5)
        canvas.text(middle, y + 29, figure, 23, fill, font=Font.Strong, anchor=0.5)
    if "mfa_zielentfernung" in values:
        share = min(values["mfa_zielentfernung"] / _FULL_BAR_METRES, 1.0)
        canvas.rectangle(x + 8, y + 43, width - 16, 3, theme.RECESS)
        canvas.rectangle(x + 8, y + 43, (width - 16) * share, 3, YELLOW)
