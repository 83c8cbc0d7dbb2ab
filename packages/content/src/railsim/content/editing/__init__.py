"""Edits of a line, as pure functions from one `LineSpec` to the next. They need no window.

    line = new_module("Talbahn", GeoPoint(50.0, 11.0, 300.0))
    line = lay_track(line, Geo(line.anchor, 90.0), [Waypoint(50.0, 11.02, straight=True)])
    line = place_signal(line, TrackPosition(edge=0, s=900.0))

Joints stay smooth within 1 mm and 0.01°, and every index in the line stays valid. New items are
appended, and only a deletion or a joined end renumbers old ones; a `Follower` finds them again.
An edit that cannot be made raises `EditError`.
"""

from railsim.content.editing.control_points import lay_through, move_node
from railsim.content.editing.curves import LEAST_RADIUS, Staking, least_radius
from railsim.content.editing.fitting import laid_alone, with_each, with_item, with_more
from railsim.content.editing.fixes import Fix, KnownIds, check_track, fix_for
from railsim.content.editing.following import Follower
from railsim.content.editing.gradients import add_gradient_point, climb_of, set_areas, set_gradient
from railsim.content.editing.junctions import crossover, passing_loop, plan_crossover, plan_loop
from railsim.content.editing.landscape import (
    TRACK_OVERHANG,
    inside_envelope,
    new_module,
    require_inside,
    rounded,
    trees_in,
)
from railsim.content.editing.laying import (
    Finish,
    Ground,
    Plan,
    Start,
    TrackStyle,
    Waypoint,
    join_ends,
    lay_plan,
    lay_track,
    parallel_track,
    plan_join,
    plan_parallel,
    plan_track,
    style_of,
    weld_touching,
)
from railsim.content.editing.places import (
    Beside,
    EditError,
    Plane,
    bearing_deg,
    joint_gaps,
    leaving,
    length_of,
    locate,
    moved_along,
    network_of,
    open_ends,
    path_between,
    path_either_way,
    pose_at,
    straight_on,
    through_joints,
)
from railsim.content.editing.removal import Item, delete
from railsim.content.editing.signalling import (
    SignalStyle,
    derive_routes,
    device_at,
    move_device,
    place_signal,
)
from railsim.content.editing.topology import is_same_spot, split_track, weld_ends
from railsim.content.editing.ways import position_of, route_ways, signal_position

__all__ = [
    "LEAST_RADIUS",
    "TRACK_OVERHANG",
    "Beside",
    "EditError",
    "Finish",
    "Fix",
    "Follower",
    "Ground",
    "Item",
    "KnownIds",
    "Plan",
    "Plane",
    "SignalStyle",
    "Staking",
    "Start",
    "TrackStyle",
    "Waypoint",
    "add_gradient_point",
    "bearing_deg",
    "check_track",
    "climb_of",
    "crossover",
    "delete",
    "derive_routes",
    "device_at",
    "fix_for",
    "inside_envelope",
    "is_same_spot",
    "join_ends",
    "joint_gaps",
    "laid_alone",
    "lay_plan",
    "lay_through",
    "lay_track",
    "least_radius",
    "leaving",
    "length_of",
    "locate",
    "move_device",
    "move_node",
    "moved_along",
    "network_of",
    "new_module",
    "open_ends",
    "parallel_track",
    "passing_loop",
    "path_between",
    "path_either_way",
    "place_signal",
    "plan_crossover",
    "plan_join",
    "plan_loop",
    "plan_parallel",
    "plan_track",
    "pose_at",
    "position_of",
    "require_inside",
    "rounded",
    "route_ways",
    "set_areas",
    "set_gradient",
    "signal_position",
    "split_track",
    "straight_on",
    "style_of",
    "through_joints",
    "trees_in",
    "weld_ends",
    "weld_touching",
    "with_each",
    "with_item",
    "with_more",
]
