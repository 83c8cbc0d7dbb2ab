"""What a driver has in mind. Speeds are m/s; `…_at` and `…_until` are odometer readings."""

from typing import Annotated, Final

from railsim.jit import Record, Table

MOST_RESTRICTIONS: Final = 24
STANDING: Final = 0.02


class Driver(Record):
    """The planner writes the first part, in Python. The kernel keeps the rest."""

    active: bool
    train: int

    top_speed: float
    deceleration: float  # m/s² that braking is planned at
    apply_time: float  # s that the train's brakes take to apply fully
    release_time: float
    dead_time: float  # s until they begin to
    pull: float  # m/s² that full power gives at the start, roughly
    # From `restricted_at` to `restricted_until` the train keeps to `restricted_speed`.
    restriction_count: int
    restricted_at: Annotated[Table[float], MOST_RESTRICTIONS]
    restricted_until: Annotated[Table[float], MOST_RESTRICTIONS]
    restricted_speed: Annotated[Table[float], MOST_RESTRICTIONS]
    stop_at: float  # infinite if the way is clear
    stop_tolerance: float  # m short of it that count as there
    may_release: bool  # nothing ahead forbids Frei
    override_at: float  # a live 2000 Hz magnet that it has leave to pass
    waiting: bool  # at a platform, or with nowhere to go
    doors_open: bool
    door_side: int  # +1 right, −1 left, 0 once the release has been given
    think_at: float  # the planner is wanted here…
    think_step: int  # …or at this step

    wants_planner: bool
    last_speed: float
    was_standing: bool
    last_phase: int  # of the LZB
    braking: bool  # with the air brake
    on_curve: bool  # for a target, as opposed to holding the speed
    air_share: float  # of a full service application
    brake_gain: float  # what the brakes give, as a share of the train's service deceleration
    steady_time: float  # s for which the application has been about the same
    steady_share: float
    settled: bool  # it stands where it should, and stays there
