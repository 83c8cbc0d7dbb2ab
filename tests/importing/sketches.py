"""Maps that are made with known answers, and measures of the lines imported from them."""

import json
import math

import numpy as np
from pyproj import Proj

from railsim.content import compile_line
from railsim.track_model import EdgeEnd
from railsim.world_coords import from_utm, to_geodetic

MAP = Proj(proj="tmerc", lat_0=51, lon_0=10, ellps="GRS80")
RAIL = {"railway": "rail"}


class Sketch:
    """A map in metres east + i·north."""

    def __init__(self, projection=MAP):
        self.nodes, self.ways, self._projection = {}, [], projection

    def node(self, point, **tags):
        longitude, latitude = self._projection(point.real, point.imag, inverse=True)
        fresh = {
            "type": "node",
            "id": len(self.nodes) + 1,
            "lat": latitude,
            "lon": longitude,
            "tags": {},
        }
        node = self.nodes.setdefault(complex(point), fresh)
        node["tags"] |= tags
        return node["id"]

    def way(self, points, tags=RAIL):
        nodes = [self.node(complex(point)) for point in points]
        self.ways.append({"type": "way", "id": len(self.ways) + 1, "nodes": nodes, "tags": tags})
        return self

    def signal(self, point, role, system, direction="forward", ref=""):
        tags = {f"railway:signal:{role}": f"DE-ESO:{system}", "railway:signal:direction": direction}
        self.node(complex(point), railway="signal", ref=ref, **tags)

    def write(self, path):
        path.write_text(json.dumps({"elements": [*self.nodes.values(), *self.ways]}))
        return path

    def xml(self):
        def tags(item):
            return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in item["tags"].items())

        nodes = [
            f'<node id="{n["id"]}" lat="{n["lat"]:.7f}" lon="{n["lon"]:.7f}">{tags(n)}</node>'
            for n in self.nodes.values()
        ]
        ways = [
            f'<way id="{w["id"]}">'
            + "".join(f'<nd ref="{n}"/>' for n in w["nodes"])
            + f"{tags(w)}</way>"
            for w in self.ways
        ]
        return f'<osm version="0.6">{"".join(nodes + ways)}</osm>'


def east(start, end):
    return np.arange(start, end + (1 if end > start else -1), 50 if end > start else -50) + 0j


def network_of(imported):
    return compile_line(imported.spec).network


def piece_at(network, distance):
    for edge in network.edges:
        if distance < edge.length:
            return edge.piece_at(distance)
        distance -= edge.length
    raise AssertionError("beyond the line")


def traced(network, projection=MAP):
    positions = [
        edge.poses(np.linspace(0, edge.length, int(edge.length / 5) + 2)).position
        for edge in network.edges
    ]
    latitudes, longitudes, heights = to_geodetic(np.concatenate(positions))
    return np.column_stack(projection(longitudes, latitudes)), heights - 46


def worst_joint(network):
    """The largest gap in m and bend in degrees between two edges that a train runs over."""
    gap = bend = 0.0
    for index, edge in enumerate(network.edges):
        for at_end in (False, True):
            leaving = edge.pose(edge.length) if at_end else edge.pose(0).reversed()
            for entered, _ in network.branches(EdgeEnd(index, at_end)):
                entering = network.pose(network.entering(entered))
                gap = max(gap, np.linalg.norm(leaving.position - entering.position))
                bend = max(bend, math.degrees(abs(leaving.forward @ entering.right)))
    return gap, bend


def curved(radii, *, spacing=15, noise=0.0, seed=0):
    """Points of a line for 100 km/h with the usual cant and ramps, and the middles of its arcs."""
    stations, curvatures = [0.0], [0.0]
    for radius in radii:
        ramp = min(6.5 * 100**2 / abs(radius), 160)
        for length, curvature in (
            (700, 0),
            (ramp, 1 / radius),
            (max(500, abs(radius) / 2), 1 / radius),
            (ramp, 0),
        ):
            stations.append(stations[-1] + length)
            curvatures.append(curvature)
    metres = np.arange(stations[-1] + 700)
    points = np.cumsum(np.exp(1j * np.cumsum(np.interp(metres, stations, curvatures))))[::spacing]
    points = points + np.random.default_rng(seed).normal(0, noise, (len(points), 2)) @ [1, 1j]
    return points, [(a + b) / 2 for a, b in zip(stations[2::4], stations[3::4], strict=True)]


def equipped():
    wired = RAIL | {
        "electrified": "contact_line",
        "voltage": "15000",
        "name": 'The "{Valley}" Line',
    }
    sketch = Sketch().way(east(0, 2000), wired).way(east(2000, 2100), wired | {"bridge": "yes"})
    sketch.way(east(2100, 4000), wired).way(east(5000, 4000), wired | {"tunnel": "yes"})
    sketch.way(east(5000, 7000), RAIL | {"electrified": "no"})
    sketch.signal(500, "distant", "vr", ref="a")
    sketch.signal(1500, "main", "hp", ref="A")
    sketch.signal(3500, "combined", "ks", ref="B")
    sketch.signal(4500, "main", "hl", "backward", ref="C")  # on the way that is drawn backwards
    sketch.signal(6000, "main", "ks", "backward", ref="Z")
    sketch.signal(6500, "distant", "ks", ref="alone")
    sketch.signal(6600, "speed_limit", "lf7")
    sketch.node(2500 + 0j, railway="level_crossing")
    sketch.node(3000 + 30j, railway="station", name="Mühlbach")
    sketch.node(5500 + 0j, railway="stop", name="Waldeck")
    return sketch.way(
        [2900 + 1.7j, 3100 + 1.7j, 3100 + 6j, 2900 + 6j, 2900 + 1.7j], {"railway": "platform"}
    )


def write_sheet(path, zone, longitudes, ground):
    projection = Proj(f"EPSG:{25800 + zone}")
    (west, east_), (south, _) = projection(longitudes, [51, 51])
    x, y = (
        axis.ravel()
        for axis in np.meshgrid(np.arange(west, east_, 10), np.arange(south - 600, south + 600, 10))
    )
    np.savetxt(path, np.column_stack([x, y, ground(from_utm(x, y, zone)[1])]), "%.3f")
    return str(path)
