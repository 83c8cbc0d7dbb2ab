"""Orders to the signaller. A player would not wait for the timed release of a cancelled route."""

from collections.abc import Collection

from railsim.sim_core import Simulation, Train
from railsim.sim_core.operations.journeys import Block
from railsim.sim_core.operations.signaller import Signaller


def guide(
    simulation: Simulation,
    signaller: Signaller,
    train: Train,
    blocks: list[Block],
    *,
    vanishes: bool,
) -> None:
    """Of the routes that the train has been given, it keeps those that are still next."""
    old, granted = signaller.blocks_of(train.index)
    kept: list[Block] = []
    for before, now in zip(old[1:granted], blocks[1:], strict=False):
        if before.routes != now.routes or now.due > simulation.time:
            break
        kept.append(now)
    _release(simulation, signaller, train, [route for block in kept for route in block.routes])
    signaller.guide_through(train, blocks, vanishes=vanishes, most_kept=len(kept))


def set_aside(simulation: Simulation, signaller: Signaller, train: Train) -> None:
    _release(simulation, signaller, train, ())
    simulation.interlocking.release_routes_of(train.index)
    signaller.forget(train)


def _release(
    simulation: Simulation, signaller: Signaller, train: Train, kept: Collection[int]
) -> None:
    blocks, granted = signaller.blocks_of(train.index)
    for block in blocks[1:granted]:
        for route in block.routes:
            if route not in kept:
                simulation.interlocking.release_route(route)
