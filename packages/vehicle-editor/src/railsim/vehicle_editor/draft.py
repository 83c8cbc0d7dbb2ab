"""A vehicle being edited, with what follows from it."""

from functools import cached_property

from msgspec.structs import replace

from railsim.mod_runtime.problems import brake_findings
from railsim.sim_core import VehicleSpec
from railsim.sim_core.blocks import BakeFinding, bake, diagram_losses, synthesise_diagram
from railsim.sim_core.blocks.diagram import BakeError
from railsim.sim_core.brakes.estimate import stopping_distances
from railsim.sim_core.vehicle.brake import Brake, Friction
from railsim.sim_core.vehicle.logic import Graph
from railsim.sim_core.vehicle.spec import Coupler, Davis, Meta
from railsim.vehicle_editor.arranging import tidied
from railsim.vehicle_editor.wiring import Presets

IMPOSSIBLE = "bake-impossible"


def blank_vehicle(name: str) -> VehicleSpec:
    """The body of a four-axle locomotive, with nothing in it."""
    return VehicleSpec(
        name=name,
        length=16.0,
        mass_empty=72_000.0,
        rotating_mass_factor=0.12,
        v_max=120.0,
        davis=Davis(a=1410.0, b=60.0, c=6.0),
        brake=Brake(
            kind=Friction.Block,
            brake_weight=50.0,
            max_force=60_000.0,
            max_cylinder=3.8,
            cylinder_to_reservoir=0.35,
        ),
        coupler=Coupler(
            slack=0.08, draw_stiffness=3e6, buffer_stiffness=8e6, damping=1.2e5, breaking_force=1e6
        ),
        graph=Graph(blocks=(), wires=()),
    )


class Draft:
    """One value of the document. A vehicle without a diagram is shown with a synthesised one."""

    def __init__(self, spec: VehicleSpec, presets: Presets) -> None:
        self.spec, self.presets = spec, presets

    @cached_property
    def graph(self) -> Graph:
        return self.spec.graph or tidied(synthesise_diagram(self.spec), self.presets)

    @property
    def baked(self) -> VehicleSpec:
        """As the game would load it; as it stands, if the game would refuse it."""
        return self.spec if self.spec.graph is None else self._baking[0]

    @property
    def findings(self) -> tuple[BakeFinding, ...]:
        return self._baking[1]

    @cached_property
    def losses(self) -> list[str]:
        """The keys that editing the synthesised diagram would change."""
        try:
            return diagram_losses(self.spec) if self.spec.graph is None else []
        except BakeError:
            return []

    @cached_property
    def brake_mismatch(self) -> tuple[float, float] | None:
        """The stopping distances by force and by braked weight, if `railsim-mod check` objects."""
        if any(one.severity == "error" for one in self.findings):
            return None
        kinds = [finding.kind for finding in brake_findings(self.baked)]
        return stopping_distances(self.baked) if "BrakeForceContradictsWeight" in kinds else None

    @cached_property
    def physics(self) -> VehicleSpec:
        """Without all that has no bearing on how it runs."""
        return replace(
            self.baked,
            name="",
            graph=None,
            model=None,
            sounds=(),
            meta=Meta(),
            variants=(),
            loads=(),
        )

    def with_graph(self, graph: Graph) -> VehicleSpec:
        """The keys that the diagram covers follow it at once, so the file never contradicts it."""
        spec = replace(self.spec, graph=graph)
        is_only_moved = self.spec.graph and _substance(graph) == _substance(self.spec.graph)
        return spec if is_only_moved else Draft(spec, self.presets).baked

    def block_of(self, finding: BakeFinding) -> int | None:
        """The id of the block that a finding is about."""
        match finding.path:
            case ("graph", "blocks", int(index), *_):
                return self.graph.blocks[index].id
            case ("graph", "wires", int(index), *_):
                wire, ids = self.graph.wires[index], {block.id for block in self.graph.blocks}
                return next((end for end in (wire.to, wire.from_) if end in ids), None)
        return None

    @cached_property
    def _baking(self) -> tuple[VehicleSpec, tuple[BakeFinding, ...]]:
        try:
            baked, findings = bake(replace(self.spec, graph=self.graph), presets=self.presets)
        except BakeError as error:
            return self.spec, (BakeFinding(IMPOSSIBLE, "error", str(error), error.path),)
        return baked, tuple(sorted(findings, key=lambda finding: finding.severity))


def _substance(graph: Graph) -> object:
    return [(block.id, block.kind, block.params) for block in graph.blocks], graph.wires
