"""The end of a scenario that is made from a timetable."""

from typing import Final

from msgspec.structs import replace

from railsim.i18n import translate_into
from railsim.sim_core.operations import Scenario, Stop, spec

_WITHIN: Final = 50.0


def ending_at(scenario: Scenario, stop: Stop) -> Scenario:
    """A scenario that has no events yet, won when the player's train stands at the stop."""
    english, german = (
        translate_into(code, "scenario-arrived", name=stop.name) for code in ("en", "de")
    )
    arrived = spec.ScenarioEvent(
        name="arrived",
        trigger=spec.TrainStopped(train=0, edge=stop.edge, s=stop.s, radius=_WITHIN),
        actions=(spec.Finish(success=True, reason=english),),
    )
    return replace(scenario, events=(arrived,), translations={"de": {english: german}})
