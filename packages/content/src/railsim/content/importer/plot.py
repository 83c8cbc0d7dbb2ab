"""A picture of an import: the map, and radii, cant, heights and deviation along the main track."""

import io

import numpy as np

from railsim.content.figures import BLUE, GREY, RED, new_figure, tidy
from railsim.content.importer.line_import import Imported

_RADII = (150, 300, 600, 1200, 5000)


def plot_import(imported: Imported, file_format: str) -> bytes:
    figure = new_figure(15, 8, imported.spec.name)
    panels = figure.subplot_mosaic(
        [["map", name] for name in ("radius", "cant", "height", "deviation")], width_ratios=(1, 2)
    )
    main = imported.tracks[0]
    for track in imported.tracks[::-1]:
        points = (
            track.plan.point(np.linspace(0, track.plan.length, int(track.plan.length / 10) + 2))
            / 1000
        )
        panels["map"].plot(
            points.real,
            points.imag,
            color=BLUE if track is main else GREY,
            linewidth=1.5 if track is main else 0.5,
        )
    start = complex(main.plan.point(0.0)) / 1000
    panels["map"].plot(start.real, start.imag, "o", color=RED)
    panels["map"].set_aspect("equal", "datalim")
    panels["map"].set_xlabel(f"km east\n{imported.spec.credit}")
    tidy(panels["map"], "km north")

    km = main.plan.length / 1000
    panels["radius"].fill_between(
        main.plan.knots / 1000, main.plan.curvatures, color=BLUE, linewidth=0.6
    )
    sharpest = max(np.abs(main.plan.curvatures).max(), 1 / _RADII[-1])
    radii = [radius for radius in _RADII if 0.25 * sharpest < 1 / radius <= 1.15 * sharpest]
    ticks = {
        sign / radius: f"{radius} {side}"
        for radius in radii
        for sign, side in ((1, "left"), (-1, "right"))
    }
    panels["radius"].set_yticks([0, *ticks], ["straight", *ticks.values()])
    stations, cants = zip(*main.cants, (main.plan.length, main.cants[-1][1]), strict=True)
    panels["cant"].plot(
        np.array(stations) / 1000, cants, color=BLUE, drawstyle="steps-post", linewidth=1
    )
    panels["height"].plot(main.profile.stations / 1000, main.profile.heights, color=BLUE)
    panels["deviation"].plot(
        main.fit.survey_stations / 1000, main.fit.deviations, color=RED, linewidth=0.7
    )
    for name, label in (
        ("radius", "radius, m"),
        ("cant", "cant, mm"),
        ("height", "height, m"),
        ("deviation", "from the map, m"),
    ):
        panels[name].set_xlim(0, km)
        tidy(panels[name], label)
    panels["deviation"].set_xlabel("km along the track")
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format)
    return picture.getvalue()
