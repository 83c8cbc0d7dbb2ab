"""A line built in code: a climb with a curve, and how long three locomotives take over it."""

from railsim.content import LineSpec, compile_line
from railsim.mod_runtime import load_mods
from railsim.track_model import Buffer, EdgeSpec, Geo, GeoPoint, Segment

RADIUS = 600.0

climb = EdgeSpec(
    from_=0,
    to=1,
    start=Geo(point=GeoPoint(lat=50.1, lon=11.6, height=350.0), heading_deg=20.0),
    segments=(
        Segment(len=1500.0, k0=0.0, dk=0.0),
        Segment(len=120.0, k0=0.0, dk=1 / RADIUS / 120),
        Segment(len=700.0, k0=1 / RADIUS, dk=0.0),
        Segment(len=120.0, k0=1 / RADIUS, dk=-1 / RADIUS / 120),
        Segment(len=3000.0, k0=0.0, dk=0.0),
    ),
    grade=((0.0, 0.0), (800.0, 20.0), (4600.0, 0.0)),
    speed=((0.0, 120.0), (1500.0, 90.0), (2440.0, 120.0)),
)
spec = LineSpec(
    name="The climb", electrification="ac-15kv", nodes=(Buffer(), Buffer()), edges=(climb,)
)
line = compile_line(spec)  # `railsim.content.save_spec("climb.ron", spec)` makes it a mod's file

mods = load_mods()
for loco in ("builtin:br101", "builtin:br218", "builtin:br52"):
    run = mods.start(line=line, loco=loco)
    run.finish()
    train = run.player
    print(f"{train.vehicles[0].spec.name:6}  {train.distance:.0f} m in {run.simulation.time:.0f} s")
