"""What is wrong with a signal model, or with a type and its model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from railsim.content import SignalModel
from railsim.content.catalogue import SignalLamp, SignalMotion
from railsim.content.gltf import Model
from railsim.i18n import translate
from railsim.signal_editor import mast, rules
from railsim.sim_core.signalling import SignalType


class Fault(NamedTuple):
    """`key` and `number` lead to the item of the file that it is about."""

    is_error: bool
    text: str
    key: str = ""
    number: int = 0


def model_faults(spec: SignalModel, loaded: Sequence[Model | str]) -> Iterator[Fault]:
    """`loaded` has each part's model, or why there is none."""
    models = [one if isinstance(one, Model) else None for one in loaded]
    placed = mast.placements(spec, models)
    if not spec.parts:
        yield Fault(True, translate("signal-no-parts"))
    for index, found in enumerate(loaded):
        if isinstance(found, str):
            yield Fault(True, found, "parts", index)
        elif index not in placed:
            yield Fault(True, translate("signal-loose-part", part=index + 1), "parts", index)
    bound: dict[str, Sequence[SignalLamp | SignalMotion]] = {
        "lamps": spec.lamps,
        "motions": spec.motions,
    }
    for key, bindings in bound.items():
        for index, one in enumerate(bindings):
            model = models[one.part] if one.part < len(models) else None
            if one.part >= len(models) or (model and model.find(one.node) is None):
                yield Fault(False, translate("finding-no-node", node=one.node), key, index)
    for lamp in mast.with_lamps(spec, models).lamps[len(spec.lamps) :]:
        if all((one.part, one.node) != (lamp.part, lamp.node) for one in spec.motions):
            text = translate("signal-unbound", node=lamp.node, part=lamp.part + 1)
            yield Fault(False, text, "lamps", len(spec.lamps))
    counts = Counter((one.part, one.node) for one in spec.motions)
    for index, motion in enumerate(spec.motions):
        if counts[motion.part, motion.node] > 1:
            yield Fault(False, translate("signal-two-motions", node=motion.node), "motions", index)


def type_faults(signal_type: SignalType, model: SignalModel | None) -> Iterator[Fault]:
    winners = {rules.winner(signal_type, situation) for situation in rules.SITUATIONS}
    known = mast.lamp_names(model) if model else []
    for index, rule in enumerate(signal_type.rules):
        if index not in winners:
            yield Fault(False, translate("signal-never", rule=index + 1), "rules", index)
        for name in (*rule.lamps, *rule.flashing) if model else ():
            # The subsidiary signals may also be fitted to the mast by the line.
            if name not in known and not name.startswith("zs"):
                text = translate("signal-no-lamp", rule=index + 1, lamp=name)
                yield Fault(False, text, "rules", index)
    if None in winners:
        yield Fault(False, translate("signal-uncovered"))
