"""The colours of the game, and the few shapes that the display and the menus share."""

from railsim.i18n import translate
from railsim.world_render import Canvas, Font, colour
from railsim.world_render.gl.canvas import faded as faded

INK = colour("#f4f6f8")
MUTED = colour("#d6dde4")
FAINT = colour("#6f7a85")
DIM = colour("#9aa6b2")
NIGHT = colour("#0c1118")
PANEL = colour("#1a212b", 0.96)
BLACK = colour("#0b0e11")
HOUSING = colour("#2a3038", 0.97)
RECESS = colour("#161a1f")
RIM = colour("#59636e")
WASH = colour("#071528", 0.52)
SHADE = colour("#0a1018", 0.78)
CLEAR = colour("#06101c", 0.0)
RED = colour("#ff4a3d")
YELLOW = colour("#ffc933")
GREEN = colour("#55d98a")
BLUE = colour("#56a8ff")
ORANGE = colour("#ff9a3d")

MARGIN = 16.0
DESK_WIDTH, DESK_HEIGHT = 560.0, 132.0


def housing(canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
    canvas.rectangle(x - 1, y + 3, width + 2, height + 2, faded(BLACK, 0.45), 12)
    canvas.rectangle(x, y - 1.5, width, 24, RIM, 10)
    canvas.rectangle(x, y, width, height, HOUSING, 10)


def on_the_world(
    canvas: Canvas,
    x: float,
    y: float,
    text: str,
    size: float,
    fill: int = INK,
    *,
    font: Font = Font.Text,
    anchor: float = 0.0,
) -> float:
    """Text with a shadow, which can be read against a bright cloud."""
    canvas.text(x + 0.7, y + 1, text, size, faded(BLACK, 0.6), font=font, anchor=anchor)
    return canvas.text(x, y, text, size, fill, font=font, anchor=anchor)


def keycap(
    canvas: Canvas, x: float, y: float, label: str, *, size: float = 13.0, widest: float = 200.0
) -> float:
    """Returns its width. A long label is set smaller."""
    size *= min((widest - 10) / (canvas.text_width(label, size, font=Font.Strong) or 1), 1.0)
    width, half = max(canvas.text_width(label, size, font=Font.Strong) + 10, 22), size * 0.72
    canvas.rectangle(x, y - half, width, 2 * half, faded(INK, 0.16), 4)
    canvas.text(x + width / 2, y, label, size, INK, font=Font.Strong, anchor=0.5)
    return width


def distance_text(metres: float) -> str:
    if abs(metres) >= 995:
        return translate("kilometres", value=round(metres / 1000, 1))
    return translate("metres", value=round(metres, -1) if metres >= 100 else round(metres))
