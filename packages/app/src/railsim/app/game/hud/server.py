"""Under the journey, in a shared run: the server, the train, the round trip and the correction."""

from railsim.app.client import ServerStatus
from railsim.app.game import theme
from railsim.app.game.theme import GREEN, INK, MUTED, ORANGE
from railsim.i18n import translate
from railsim.world_render import Canvas, Font

_WIDTH = 250.0


def draw(canvas: Canvas, status: ServerStatus, top: float) -> None:
    x, room = theme.MARGIN + 2, _WIDTH - 14
    canvas.disc((x + 4, top), 4, GREEN if status.is_answering else ORANGE)
    label = theme.on_the_world(canvas, x + 14, top, translate("net-server"), 14, font=Font.Strong)
    address = canvas.shortened(status.address, 14, room - label - 8)
    theme.on_the_world(canvas, x + _WIDTH, top, address, 14, MUTED, anchor=1)
    figures = canvas.shortened(status.figures, 14, room)
    theme.on_the_world(canvas, x + 14, top + 19, figures, 14, INK)
