"""What the editor is made of. A new tool, section or extension is added to a list here."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from railsim.route_editor import markings, noise_desk
from railsim.route_editor.extension import Extension
from railsim.route_editor.panels import findings, heights, lists, module, operations
from railsim.route_editor.real_place import area_tool
from railsim.route_editor.real_place import panel as imagery
from railsim.route_editor.real_place.extension import RealPlace
from railsim.route_editor.session import Session
from railsim.route_editor.sketch import Sketch
from railsim.route_editor.tools import forest, ground, train, ways
from railsim.route_editor.tools.area import MarkArea
from railsim.route_editor.tools.boundary import PlaceBoundary
from railsim.route_editor.tools.brush import MarkingBrush
from railsim.route_editor.tools.building import PlaceBuilding
from railsim.route_editor.tools.crossover import Crossover
from railsim.route_editor.tools.device import PlaceDevice
from railsim.route_editor.tools.envelope import Envelope
from railsim.route_editor.tools.field import OutlineField
from railsim.route_editor.tools.gradient import Gradient
from railsim.route_editor.tools.height_tiles import PickHeightTiles
from railsim.route_editor.tools.join import Join
from railsim.route_editor.tools.lay import Lay
from railsim.route_editor.tools.loop import Loop
from railsim.route_editor.tools.marker import PlaceMarker
from railsim.route_editor.tools.parallel import Parallel
from railsim.route_editor.tools.scenery_object import PlaceObject
from railsim.route_editor.tools.split import Split
from railsim.route_editor.tools.structure import PlaceStructure
from railsim.route_editor.tools.tool import Tool
from railsim.route_editor.tools.tree import PlantTree
from railsim.route_editor.tools.yard import PlaceYard

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor


class Section(NamedTuple):
    """A part of the properties panel, titled by the message `route-section-NAME`."""

    name: str
    icon: str
    draw: Callable[["RouteEditor"], None]


class Category(NamedTuple):
    """A box of the toolbox, titled by `route-category-NAME`. Its tools count from key 2."""

    name: str
    icon: str
    tools: Sequence[type[Tool]]
    sections: Sequence[Section] = ()
    markings: Sequence[Callable[[Session, Sketch], None]] = (markings.track_lines,)


_INTERLOCKING = Section("interlocking", "route", lists.draw_interlocking)
_IMAGERY = (
    Section("imagery", "satellite", imagery.draw_imagery),
    Section("cache", "database", imagery.draw_cache),
)

CATEGORIES = [
    Category(
        "track",
        "road",
        [Lay, Split, Join, Parallel, Crossover, Gradient, MarkArea, Loop],
        [Section("areas", "highlighter", lists.draw_areas), _INTERLOCKING],
        [markings.track],
    ),
    Category(
        "equipment",
        "traffic-light",
        [PlaceDevice, PlaceObject, PlaceBuilding, PlaceMarker, PlaceYard, PlaceStructure],
        [_INTERLOCKING, Section("layers", "layer-group", lists.draw_layers)],
        [markings.equipment],
    ),
    Category(
        "vegetation",
        "tree",
        [PlantTree, forest.PlantForest, OutlineField, forest.OutlineWood, MarkingBrush],
    ),
    Category(
        "terrain",
        "mountain",
        [
            *(ground.RaiseGround, ground.LowerGround, ground.Flatten, ground.LevelToRail),
            *(PickHeightTiles, ways.DrawRoad, ways.OutlineWater),
        ],
        [
            Section("heights", "mountain-sun", heights.draw),
            Section("noise", "wave-square", noise_desk.draw),
        ],
        [markings.track_lines, markings.strokes],
    ),
    Category(
        "people",
        "person-walking",
        [ways.DrawFootpath, ways.OutlineWalkArea],
        markings=[markings.track_lines, markings.people],
    ),
    Category(
        "imagery",
        "satellite",
        [area_tool.OutlineSearchArea],
        [
            Section("sources", "wand-magic-sparkles", imagery.draw_sources),
            *_IMAGERY,
        ],
        [markings.track_lines, area_tool.sketch_ring],
    ),
    Category(
        "timetable",
        "clock",
        [train.AddTrain],
        [
            Section("train", "train", operations.draw_train),
            Section("scenarios", "clapperboard", operations.draw_scenarios),
            Section("trial", "play", operations.draw_trial),
        ],
        [train.sketch_stops, markings.equipment, train.sketch_service],
    ),
    Category(
        "module",
        "map",
        [Envelope, PlaceBoundary],
        [
            Section("checks", "list-check", findings.draw),
            Section("module", "map", module.draw_module),
            Section("boundaries", "link", module.draw_boundaries),
            Section("daytime", "sun", module.draw_daytime),
            *_IMAGERY,
        ],
        [markings.boundaries],
    ),
]

EXTENSIONS: list[type[Extension]] = [RealPlace, noise_desk.NoiseDesk]
