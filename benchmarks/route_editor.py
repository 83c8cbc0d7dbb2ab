"""Times the route editor on the 108.8 km Thüringer Bahn with 100,000 trees.

    hatch run python benchmarks/route_editor.py vde8.2-rail.osm.pbf

The file is the extract of `importing.py`, or a line file that is used as it is. An edit is timed
until the tile under it is built and in the frame, and then until every tile that it touches is.
Times are CPU time of all threads, without drawing; opening includes Python's start and imports.
Exits 1 if a target is missed.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from railsim.content import LineSpec, dumps, editing, write_text
from railsim.content.importer import import_line
from railsim.content.scenery import Building, Raise, TerrainStroke, Tree
from railsim.editor_ui.testing import Driver
from railsim.route_editor.editor import RouteEditor
from railsim.route_editor.session import Session
from railsim.track_model import TrackPosition
from railsim.world_coords import to_geodetic

OPENING_TARGET_S, EDIT_TARGET_MS, SAVING_TARGET_S = 10.0, 100.0, 3.0
TREES, ROUNDS = 100_000, 5


def with_trees(line: LineSpec) -> LineSpec:
    chance, edges = np.random.default_rng(1), editing.network_of(line).edges
    whole, trees = sum(edge.length for edge in edges), []
    for edge in edges:
        count = int(np.ceil(TREES * edge.length / whole))
        poses = edge.poses(chance.uniform(0, edge.length, count))
        aside = chance.uniform(15, 150, (count, 1)) * chance.choice((-1, 1), (count, 1))
        latitudes, longitudes, _ = to_geodetic(poses.position + poses.right * aside)
        places = zip(latitudes.round(7).tolist(), longitudes.round(7).tolist(), strict=True)
        trees += [
            Tree(lat=lat, lon=lon, object="builtin:conifer", yaw_deg=n % 360.0, scale=0.9)
            for n, (lat, lon) in enumerate(places)
        ]
    return editing.with_more(line, trees=trees[:TREES])


def edits(at: TrackPosition) -> dict[str, Callable[[LineSpec], LineSpec]]:
    def beside(line: LineSpec, ahead: float, left: float) -> dict[str, float]:
        place = editing.Plane(editing.pose_at(line, at), line.geoid_offset).geo(ahead + 1j * left)
        return {"lat": place.point.lat, "lon": place.point.lon}

    return {
        "tree": lambda line: editing.with_more(line, trees=[Tree(**beside(line, 0, 12))]),
        "building": lambda line: editing.with_more(
            line, buildings=[Building(edge=at.edge, s=at.s, lateral_offset=20.0)]
        ),
        "ground stroke": lambda line: editing.with_more(
            line, terrain=[TerrainStroke(**beside(line, 0, 20), radius=40.0, edit=Raise(3.0))]
        ),
        "signal": lambda line: editing.place_signal(line, at),
        "turnout": lambda line: editing.lay_track(
            line, at._replace(s=at.s - 50), [editing.Waypoint(**beside(line, 150, 15))]
        ),
    }


def look(session: Session, *, wait: bool) -> None:
    daytime = session.daytime
    session.worksite.frame(session.camera.camera, 1.5, daytime.clock, daytime.sky(0), wait=wait)


def time_edit(session: Session, change: Callable[[LineSpec], LineSpec]) -> tuple[float, ...]:
    scenery, began = session.worksite.scenery, time.process_time()
    built = scenery.tiles_built
    session.edit("route-change", change(session.line))
    times = [time.process_time()]
    touched = scenery.tiles_touched
    while scenery.tiles_built == built:
        scenery.wait_for_one(session.camera.camera.position)
    times.append(time.process_time())
    while scenery.tiles_touched:
        scenery.wait_for_one(session.camera.camera.position)
    times.append(time.process_time())
    look(session, wait=True)
    return *(1000 * (each - began) for each in times), touched


def main() -> int:
    parser = argparse.ArgumentParser(description="Times the route editor.")
    parser.add_argument("extract", type=Path)
    source, missed, importing = parser.parse_args().extract, False, time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "line.ron")
        if source.suffix == ".ron":
            file.write_bytes(source.read_bytes())
        else:
            line = import_line(source, ref="6340", from_node=2490952070, to_node=3714249542).spec
            write_text(file, dumps(with_trees(line)))
        began = time.process_time() - importing
        with Driver(RouteEditor, file) as user:
            session = user.editor.session
            opening = time.process_time() - began
            look(session, wait=True)
            complete = time.process_time() - began
            print(f"{file.stat().st_size / 1e6:.1f} MB, {len(session.line.trees):,} trees")
            print(
                f"opening {opening:.1f} s, all tiles {complete:.1f} s (target {OPENING_TARGET_S:g})"
            )
            lengths = session.site.lengths
            places = np.flatnonzero(lengths > 600)[:: int((lengths > 600).sum()) // ROUNDS][:ROUNDS]
            results: dict[str, list[tuple[float, ...]]] = {}
            for edge in places.tolist():
                session.camera.pivot = session.track_frame(at := TrackPosition(edge, 300.0))[:3, 3]
                session.camera.distance = 150.0
                look(session, wait=True)
                for name, change in edits(at).items():
                    results.setdefault(name, []).append(time_edit(session, change))
            for name, rows in results.items():
                marked, first, last, tiles = map(statistics.median, zip(*rows, strict=True))
                missed |= first > EDIT_TARGET_MS
                print(
                    f"{name}: marked in {marked:.0f} ms, its tile in {first:.0f} ms "
                    f"(target {EDIT_TARGET_MS:g}), all {tiles:g} tiles in {last:.0f} ms"
                )
            session.delete([editing.Item("trees", number) for number in range(0, TREES, 100)])
            look(session, wait=True)
            began = time.process_time()
            user.shell.files.save()
            saving = time.process_time() - began
            print(f"saving {saving:.2f} s (target {SAVING_TARGET_S:g})")
    return int(missed or complete > OPENING_TARGET_S or saving > SAVING_TARGET_S)


if __name__ == "__main__":
    sys.exit(main())
