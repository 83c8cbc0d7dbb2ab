"""Wiring the controllers of a run to the trains that have been staged."""

import datetime as dt
from typing import TYPE_CHECKING

from railsim.ai_driver import moves_of
from railsim.mod_runtime.lua.hooks import Hooks, scripts_named
from railsim.mod_runtime.run import Run, seconds_of_day
from railsim.mod_runtime.staff import Staff, Working, departure_delay
from railsim.mod_runtime.staging import Stage
from railsim.sim_core import Train
from railsim.sim_core.operations import ScenarioRunner, Scoring, Stop, spec
from railsim.sim_core.operations.portals import PortalExits
from railsim.sim_core.operations.signaller import Signaller

if TYPE_CHECKING:
    from railsim.mod_runtime.mods import Mods


def new_run(mods: "Mods", stage: Stage, player: Train, started: dt.datetime, seed: int) -> Run:
    """One whose trains have no orders yet."""
    simulation, start_of_day = stage.simulation, seconds_of_day(started)
    scoring = Scoring(simulation, player, start_of_day=start_of_day)
    runner = ScenarioRunner(simulation, stage.scenario, scoring)
    staff = Staff(simulation, scoring, runner, _signaller(stage), start_of_day=start_of_day)
    return Run(
        mods=mods,
        line=stage.line,
        simulation=simulation,
        planned_start=started,
        seed=seed,
        staff=staff,
        scoring=scoring,
        runner=runner,
    )


def _signaller(stage: Stage) -> Signaller:
    """It keeps off the signals and switches that the scenario's events work."""
    routes = stage.line.railway.routes
    actions = [action for event in stage.scenario.events for action in event.actions]
    named = [a.route for a in actions if isinstance(a, spec.RequestRoute | spec.ReleaseRoute)]
    return Signaller(
        stage.simulation,
        leave_signals={routes[route].entry for route in named if route < len(routes)},
        leave_switches={action.node for action in actions if isinstance(action, spec.SetSwitch)},
    )


def set_going(run: Run, stage: Stage, trains: list[Train], mean_delay: float) -> None:
    """Give the consists, which `trains` stand for, their orders, and start the controllers."""
    scenario, exits = stage.scenario, {}
    own = stage.timetable(scenario.timetable, None, ("timetable",))
    for index, train in enumerate(trains):
        timetable, working, is_players = None, Working(), run.staff.has_person(train)
        if scenario.consists:
            consist, path = scenario.consists[index], ("consists", index, "timetable")
            timetable, working.shunt = (
                stage.timetable(consist.timetable, consist.module, path),
                moves_of(consist.shunt, stage.line.railway),
            )
            if not is_players and (portal := stage.portal(index, consist)):
                due = timetable.stops[-1].departure if timetable and timetable.stops else 0.0
                halt = Stop(
                    name=portal.name, edge=portal.edge, s=portal.s, arrival=due, departure=due
                )
                exits[train.index], working.portal, working.is_put_away = portal, halt, True
        if timetable := (own if is_players else None) or timetable:
            train.number = train.number or timetable.number
            run.fixed_plans[f"the timetable of {timetable.number}"] = timetable
            log = run.scoring.follow(train, timetable, once=bool(working.shunt or working.portal))
            delay = departure_delay(run.seed, f"consist {index}", mean_delay)
            if delay and not is_players:
                leaves = run.staff.calls(timetable)[0].departure if log.next_stop else 0.0
                working.not_before = max(leaves, 0.0) + delay
        if timetable or working.shunt or working.portal:
            run.staff.begin(train, working)

    controllers = run.simulation.controllers
    controllers += [run.scoring, run.runner, *[PortalExits(exits)] * bool(exits)]
    controllers += [run.staff.signaller, run.staff, run.drivers]
    # After the others, so that they have seen what its trains did before it puts them away.
    controllers += [run.services] if run.services else []
    if scripts_named(run):
        # Last, so that a vehicle's script has the last word on its levers.
        controllers.append(Hooks(run))
