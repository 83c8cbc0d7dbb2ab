"""What interrupts: scenario messages, a forced braking with its cause, and blocked traction."""

from railsim.app.game.bindings import Action, key_label
from railsim.app.game.hud import theme
from railsim.app.game.hud.theme import BLACK, GREEN, INK, MUTED, RED, YELLOW, faded
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.sim_core import TractionBlock, Train
from railsim.sim_core.protection import Alert, Intervention, Recovery
from railsim.world_render import Canvas, Font, colour

_MESSAGE_SECONDS = 12.0
_MESSAGE_WIDTH = 560.0
_BANNER = colour("#a3140f", 0.95)
_REMEDIES = {
    TractionBlock.BatteryOff: Action.Battery,
    TractionBlock.PantographDown: Action.Pantograph,
    TractionBlock.MainSwitchOpen: Action.MainSwitch,
    TractionBlock.EngineStopped: Action.EngineStart,
    TractionBlock.OtherPowerSource: Action.PowerSource,
    TractionBlock.EmergencyBrake: Action.BrakeLess,
    TractionBlock.TrainProtection: Action.ThrottleZero,
    TractionBlock.DoorsOpen: Action.DoorsClose,
    TractionBlock.ReverserNeutral: Action.ReverserForward,
}
_RECOVERY_KEYS = {
    Recovery.StopAndRelease: Action.PzbExempt,
    Recovery.OperateSifa: Action.Sifa,
    Recovery.StopAndOverride: Action.PzbOverride,
    Recovery.StopAndPowerUp: Action.Battery,
}


def block_text(block: TractionBlock) -> str:
    key = key_label(_REMEDIES[block]) if block in _REMEDIES else ""
    return translate("no-traction", reason=translate(f"block-{block.name}", key=key))


def intervention_texts(intervention: Intervention) -> tuple[str, str]:
    """Why the train is braking, and what ends it."""
    speeds = {"speed": intervention.speed_kmh, "limit": intervention.limit_kmh or 0}
    recovery = intervention.recovery
    key = key_label(_RECOVERY_KEYS[recovery]) if recovery in _RECOVERY_KEYS else ""
    return (
        translate(f"cause-{intervention.cause.name}", **speeds),
        translate(f"recovery-{recovery.name}", key=key),
    )


def draw(canvas: Canvas, run: Run) -> None:
    y, now = 14.0, run.simulation.time
    if outcome := run.outcome:
        title = translate(
            "outcome-success" if outcome.success else "outcome-failure", score=run.score
        )
        y = _draw_message(canvas, y, outcome.reason, 1.0, title, GREEN if outcome.success else RED)
    elif now < 8 and not run.autopilot:
        y = _draw_message(
            canvas, y, translate("hint-keys", key=key_label(Action.KeySheet)), 8 - now
        )
    if run.runner.messages and now - run.runner.messages[-1].time < _MESSAGE_SECONDS:
        for message in run.messages[-3:]:
            left = _MESSAGE_SECONDS - (now - message.time)
            if left > 0 and not (outcome and message.text == outcome.reason):
                y = _draw_message(canvas, y, message.text, left)
    _draw_warning(canvas, run.player, canvas.height - theme.DESK_HEIGHT - 24)


def _draw_message(
    canvas: Canvas, y: float, text: str, seconds_left: float, title: str = "", fill: int = INK
) -> float:
    opacity, middle = min(seconds_left, 1.0), canvas.width / 2
    lines = [(title, 21.0, fill, Font.Strong)] * bool(title)
    lines += [
        (line, 17.0, INK, Font.Text) for line in canvas.wrapped(text[:600], 17, _MESSAGE_WIDTH)
    ]
    if not lines:
        return y
    width = max(canvas.text_width(line, size, font=font) for line, size, _, font in lines) + 36
    canvas.rectangle(
        middle - width / 2, y, width, 14 + 23 * len(lines), faded(theme.SHADE, opacity), 8
    )
    for number, (line, size, ink, font) in enumerate(lines):
        canvas.text(
            middle, y + 18.5 + 23 * number, line, size, faded(ink, opacity), font=font, anchor=0.5
        )
    return y + 20 + 23 * len(lines)


def _draw_warning(canvas: Canvas, train: Train, bottom: float) -> None:
    middle, protection = canvas.width / 2, train.protection
    if protection.forced_braking:
        left = middle - theme.DESK_WIDTH / 2
        texts = intervention_texts(protection.cause) if protection.cause else ("", "")
        canvas.rectangle(left, bottom - 78, theme.DESK_WIDTH, 78, _BANNER, 8)
        title = translate("forced-braking")
        canvas.text(middle, bottom - 60, title, 22, INK, font=Font.Strong, anchor=0.5)
        canvas.text(middle, bottom - 36, texts[0], 16, INK, anchor=0.5)
        canvas.text(middle, bottom - 16, texts[1], 14.5, faded(INK, 0.85), anchor=0.5)
        return
    if protection.alert == Alert.Horn:
        text, fill, ink = translate("warning-sifa", key=key_label(Action.Sifa)), YELLOW, BLACK
    elif protection.alert == Alert.Warning:
        text, fill, ink = translate("warning-protection"), YELLOW, BLACK
    elif protection.is_testing:
        text, fill, ink = translate("function-test"), theme.SHADE, MUTED
    elif train.traction_block != TractionBlock.None_:
        text, fill, ink = block_text(train.traction_block), theme.SHADE, YELLOW
    else:
        return
    width = canvas.text_width(text, 15, font=Font.Strong) + 30
    canvas.rectangle(middle - width / 2, bottom - 28, width, 28, fill, 14)
    canvas.text(middle, bottom - 14, text, 15, ink, font=Font.Strong, anchor=0.5)
