"""What interrupts: scenario messages, a forced braking with its cause, and blocked traction."""

from railsim.app.game import theme
from railsim.app.game.bindings import Action
from railsim.app.game.keymap import Keymap
from railsim.app.game.theme import BLACK, GREEN, INK, MUTED, RED, YELLOW, faded
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.mod_runtime.notices import is_notice
from railsim.sim_core import TractionBlock, Train
from railsim.sim_core.operations import Message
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


def block_text(block: TractionBlock, keymap: Keymap) -> str:
    key = keymap.label(_REMEDIES[block]) if block in _REMEDIES else ""
    return translate("no-traction", reason=translate(f"block-{block.name}", key=key))


def intervention_texts(intervention: Intervention, keymap: Keymap) -> tuple[str, str]:
    """Why the train is braking, and what ends it."""
    speeds = {"speed": intervention.speed_kmh, "limit": intervention.limit_kmh or 0}
    recovery = intervention.recovery
    key = keymap.label(_RECOVERY_KEYS[recovery]) if recovery in _RECOVERY_KEYS else ""
    return (
        translate(f"cause-{intervention.cause.name}", **speeds),
        translate(f"recovery-{recovery.name}", key=key),
    )


def warning_of(train: Train, keymap: Keymap) -> str:
    """What the train protection wants of the driver now, if anything."""
    protection = train.protection
    if protection.forced_braking:
        return translate("forced-braking")
    if protection.alert == Alert.Horn:
        return translate("warning-sifa", key=keymap.label(Action.Sifa))
    return translate("warning-protection") if protection.alert == Alert.Warning else ""


def draw(canvas: Canvas, run: Run, keymap: Keymap, *, is_seated: bool = True) -> None:
    y, now, is_lesson = 14.0, run.simulation.time, run.scenario.lesson is not None
    if outcome := run.outcome:
        title = translate(
            "outcome-success" if outcome.success else "outcome-failure", score=run.score
        )
        reason = keymap.fill_in(outcome.reason)
        y = _draw_message(canvas, y, reason, 1.0, title, GREEN if outcome.success else RED)
    elif now < 8 and not (run.autopilot or is_lesson):
        hint = translate("hint-keys", key=keymap.label(Action.KeySheet))
        y = _draw_message(canvas, y, hint, 8 - now)
    posted = run.runner.messages
    latest = posted[-3:]
    # A lesson's instruction stays until the next; the railway's own notices do not replace it.
    if is_lesson and not outcome:
        latest = [message for message in latest if not _is_an_instruction(message)]
        if instruction := next(filter(_is_an_instruction, reversed(posted)), None):
            y = _draw_message(canvas, y, keymap.fill_in(run.worded(instruction.text)), 1.0)
    for message in latest:
        left = _MESSAGE_SECONDS - (now - message.time)
        text = run.worded(message.text, message.points) if left > 0 else ""
        if text and not (outcome and (is_lesson or text == outcome.reason)):
            source = translate("by-radio") if message.announcement else ""
            y = _draw_message(canvas, y, keymap.fill_in(text), left, source, YELLOW, 14.0)
    if run.is_driving and (is_seated or warning_of(run.player, keymap)):
        bottom = canvas.height - theme.DESK_HEIGHT - 24
        _draw_warning(canvas, run.player, keymap, bottom)
        if not is_seated:
            advice = translate("warning-sit-down", key=keymap.label(Action.CameraCab))
            _draw_message(canvas, bottom + 8, advice, 1.0)


def _is_an_instruction(message: Message) -> bool:
    return not (message.points or is_notice(message.text))


def _draw_message(
    canvas: Canvas,
    y: float,
    text: str,
    seconds_left: float,
    title: str = "",
    fill: int = INK,
    title_size: float = 21.0,
) -> float:
    opacity, middle = min(seconds_left, 1.0), canvas.width / 2
    lines = [(title, title_size, fill, Font.Strong)] * bool(title)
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


def _draw_warning(canvas: Canvas, train: Train, keymap: Keymap, bottom: float) -> None:
    middle, protection = canvas.width / 2, train.protection
    if protection.forced_braking:
        left = middle - theme.DESK_WIDTH / 2
        texts = intervention_texts(protection.cause, keymap) if protection.cause else ("", "")
        canvas.rectangle(left, bottom - 78, theme.DESK_WIDTH, 78, _BANNER, 8)
        title = translate("forced-braking")
        canvas.text(middle, bottom - 60, title, 22, INK, font=Font.Strong, anchor=0.5)
        canvas.text(middle, bottom - 36, texts[0], 16, INK, anchor=0.5)
        canvas.text(middle, bottom - 16, texts[1], 14.5, faded(INK, 0.85), anchor=0.5)
        return
    if warning := warning_of(train, keymap):
        text, fill, ink = warning, YELLOW, BLACK
    elif protection.is_testing:
        text, fill, ink = translate("function-test"), theme.SHADE, MUTED
    elif train.traction_block != TractionBlock.None_:
        text, fill, ink = block_text(train.traction_block, keymap), theme.SHADE, YELLOW
    else:
        return
    width = canvas.text_width(text, 15, font=Font.Strong) + 30
    canvas.rectangle(middle - width / 2, bottom - 28, width, 28, fill, 14)
    canvas.text(middle, bottom - 14, text, 15, ink, font=Font.Strong, anchor=0.5)
