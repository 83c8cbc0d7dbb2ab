import random

import numpy as np
import pytest
from hand import EMPTY, Hand, view

from railsim.content import LineSpec, check_line, compile_line, dumps, editing
from railsim.editor_ui import Document
from railsim.mod_runtime import load_mods
from railsim.mod_runtime.discovery import shipped_folder
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.registry import CATEGORIES
from railsim.schema import InputError


@pytest.fixture(scope="module")
def mods():
    return load_mods(shipped_folder() / "example")


def rework(hand, chance):
    """What follows a placement: its gradient is typed, its gizmo dragged, or it is undone."""
    session, item = hand.take("select").session, hand.session.selected
    if chance.random() < 0.3:
        hand.undo()
        if chance.random() < 0.5:
            hand.document.redo()
            session.catch_up()
    elif item and item.items == "edges":
        steps, carry = [(0.0, chance.uniform(-8, 8))], chance.random() < 0.5
        session.edit(
            "route-change", editing.set_gradient(hand.line, item.number, steps, carry=carry)
        )
    elif item:
        session.is_rotating = chance.random() < 0.3
        if handles := list(hand.bench.tool.gizmo.handles(Pointer(session, view()))):
            with hand.document.gesture():
                hand.pull(chance.choice(handles), (chance.gauss(0, 40), chance.gauss(0, 10)))
                hand.let_go()


def use_a_tool(hand, chance):
    session = hand.session
    on_track = session.track.points[np.isfinite(session.track.points[:, 0])]
    ends = session.track.node_points[session.track.node_legs == 1]

    def near(place, spread):
        return place[0] + chance.gauss(0, spread), place[1] + chance.gauss(0, spread / 4)

    def somewhere(points=on_track):
        if not len(points):
            return near((0, 0), 500)
        east, _, south = points[chance.randrange(len(points))]
        return near((east, -south), 1.5)

    names = [
        kind.name for category in CATEGORIES for kind in category.tools if kind.name != "tiles"
    ]
    often = ["lay", "lay", "device", "device", "select", "select", "split", "loop", "join"]
    name = chance.choice([*names, *often * 2]) if len(on_track) else "lay"
    hand.take(name)
    start = somewhere(ends if name == "join" or chance.random() < 0.1 else on_track)
    if name == "lay":
        switches = {switch.attribute: chance.random() < 0.3 for switch in hand.bench.tool.switches}
        hand.bench.tool.set(
            grade=chance.choice([0.0, 9.0]), tracks=chance.choice([1, 1, 2]), **switches
        )
        hand.drag(start, near(start, 200))
    elif name in ("area", "structure", "brush"):
        hand.drag(start, near(start, 150))
    else:
        hand.click(start)
    for _ in range(chance.randrange(3) + (name in ("lay", "join", "loop", "crossover"))):
        others = (
            [somewhere(ends)]
            if name == "join"
            else [somewhere(), near(start, 300 if name == "lay" else 60)]
        )
        hand.click(chance.choice(others))
    try:
        hand.finish()
        if name in ("select", "brush"):
            hand.bench.tool.delete()
        elif chance.random() < 0.1:
            hand.bench.derive_routes()
        elif chance.random() < 0.4:
            rework(hand, chance)
    except InputError:
        hand.bench.escape()


def assert_random_tool_use_is_sound(mods, seed, file):
    example = (shipped_folder() / "example" / "lines" / "modul_west.ron").read_bytes()
    file.write_bytes(example if seed % 3 == 0 else b"// mine\n" + dumps(EMPTY).encode())
    chance, hand = random.Random(seed), Hand(mods, Document.open(file, LineSpec))
    old_gaps = [gap for _, *gap in editing.joint_gaps(hand.line)]
    worst = np.max([(1e-3, 0.01), *old_gaps], axis=0) + 1e-4 * bool(old_gaps)
    for _ in range(30):
        use_a_tool(hand, chance)
        if line := hand.line.edges and hand.line:
            compile_line(line, remember=True)
            assert all((np.array(gap) <= worst).all() for _, *gap in editing.joint_gaps(line))
            kinds = [finding.kind for finding in check_line(line)]
            assert not [kind for kind in kinds if kind.endswith(("OffEdge", "OffTrack", "Invalid"))]
        for stop in (stop for service in hand.session.plans.services for stop in service.stops):
            assert 0 <= stop.s <= editing.length_of(hand.line, stop.edge) + 0.1
    edited, steps = hand.line, 0
    saved = file.with_name("saved.ron")
    saved.write_bytes(hand.document.to_bytes())
    assert Document.open(saved, LineSpec).value == edited
    while hand.document.undo_label:
        hand.undo()
        steps += 1
    assert (steps > 10, hand.document.to_bytes()) == (True, file.read_bytes())
    hand.session.close()


@pytest.mark.parametrize("seed", range(6))
def test_random_tool_use_keeps_the_line_sound_and_undo_restores_the_bytes(mods, seed, tmp_path):
    assert_random_tool_use_is_sound(mods, seed, tmp_path / "line.ron")


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(6, 150))
def test_much_more_random_tool_use_keeps_the_line_sound(mods, seed, tmp_path):
    assert_random_tool_use_is_sound(mods, seed, tmp_path / "line.ron")
