"""The line file, and the composition that joins several of them."""

from typing import Annotated

from railsim.content import scenery
from railsim.schema import About, Spec
from railsim.sim_core.signalling import RouteSpec, SectionSpec, SignalSpec, YardSpec
from railsim.track_model import AreaSpec, DeviceSpec, EdgeSpec, GeoPoint, NodeSpec

_Script = Annotated[str | None, About("id of a Lua script with `on_load` and `on_frame` hooks")]


class Boundary(Spec, frozen=True):
    """A place where another module may join on."""

    name: Annotated[str, About("how compositions name it")]
    node: Annotated[int, About("a `Buffer`", at_least=0)]


class LineSpec(Spec, frozen=True, kw_only=True):
    """A file of `lines/`: a whole line, or one module of a composition."""

    name: Annotated[str, About("shown to the player")]
    credit: Annotated[str, About("whose data it was made from, and under which licence")] = ""
    year: Annotated[int | None, About("period portrayed", at_least=0)] = None
    fictional: Annotated[bool, About("it portrays no real line")] = False
    geoid_offset: Annotated[
        float,
        About("height above the ellipsoid less normal height", "m", at_least=-1000, at_most=1000),
    ] = 46.0
    electrification: Annotated[str, About("supply id for the edges that state none")] = ""
    nodes: Annotated[tuple[NodeSpec, ...], About("where edges end")]
    edges: Annotated[tuple[EdgeSpec, ...], About("the track")]
    devices: Annotated[tuple[DeviceSpec, ...], About("what stands and lies along it")] = ()
    areas: Annotated[tuple[AreaSpec, ...], About("stretches with values of their own")] = ()
    sections: Annotated[tuple[SectionSpec, ...], About("track circuits")] = ()
    signals: Annotated[tuple[SignalSpec, ...], About("signals")] = ()
    routes: Annotated[tuple[RouteSpec, ...], About("routes of the interlocking")] = ()
    yards: Annotated[tuple[YardSpec, ...], About("sidings and portals")] = ()
    boundaries: Annotated[tuple[Boundary, ...], About("where other modules join on")] = ()
    anchor: Annotated[GeoPoint | None, About("its centre; else the middle of the track")] = None
    envelope: Annotated[
        tuple[scenery.LatLon, ...], About("the ground that it owns; unbounded under 3 corners")
    ] = ()
    objects: Annotated[tuple[scenery.PlacedObject, ...], About("models beside the track")] = ()
    buildings: Annotated[tuple[scenery.Building, ...], About("generated buildings")] = ()
    structures: Annotated[
        tuple[scenery.Structure, ...], About("bridges, tunnels and level crossings")
    ] = ()
    trees: Annotated[tuple[scenery.Tree, ...], About("trees and bushes")] = ()
    woods: Annotated[tuple[scenery.Wood, ...], About("areas full of trees or shrubs")] = ()
    markers: Annotated[tuple[scenery.Marker, ...], About("notes for the editor")] = ()
    fields: Annotated[tuple[scenery.FarmField, ...], About("farmland")] = ()
    field_sources: Annotated[tuple[scenery.FieldSource, ...], About("credits for it")] = ()
    roads: Annotated[tuple[scenery.Road, ...], About("roads")] = ()
    waters: Annotated[tuple[scenery.Water, ...], About("lakes and rivers")] = ()
    walk_paths: Annotated[tuple[scenery.WalkPath, ...], About("footpaths with people")] = ()
    walk_areas: Annotated[tuple[scenery.WalkArea, ...], About("squares with people")] = ()
    power_lines: Annotated[tuple[scenery.PowerLine, ...], About("overhead power lines")] = ()
    wind_turbines: Annotated[tuple[scenery.WindTurbine, ...], About("wind turbines")] = ()
    heights: Annotated[tuple[scenery.HeightSource, ...], About("elevation data")] = ()
    terrain: Annotated[tuple[scenery.TerrainStroke, ...], About("changes to it, in order")] = ()
    script: _Script = None

    @property
    def states_electrification(self) -> bool:
        """Whether the line, an edge or an area says anything about a contact line."""
        return bool(
            self.electrification
            or any(edge.electrification for edge in self.edges)
            or any(area.electrification is not None for area in self.areas)
        )


class Composition(Spec, frozen=True, kw_only=True):
    """A file of `compositions/`: modules joined into one line."""

    name: Annotated[str, About("shown to the player")]
    modules: Annotated[tuple[str, ...], About("ids of lines")]
    connections: Annotated[
        tuple[tuple[tuple[str, str], tuple[str, str]], ...],
        About("pairs of (module, boundary) to join, however far apart they are"),
    ] = ()
    signal_links: Annotated[
        tuple[tuple[tuple[str, int], tuple[str, int]], ...],
        About("pairs of (module, signal); the first announces the second"),
    ] = ()
    script: _Script = None
