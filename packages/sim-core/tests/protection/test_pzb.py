import pytest
from protection_bench import Bench

from railsim.sim_core.protection import Cause, Intervention, Lamp, PzbVariant, Recovery

RELEASED = "80 km/h, 1000+, to 750, FT, 100 km/h, to 1000"
RESTRICTIVE = "40 km/h, 1000+, to 300, 5 km/h, 16 s, 40 km/h"
STOPPED_LATE = "40 km/h, 500 Hz, to 100, 30 km/h, to 180, 0 km/h, 20 s, 20 km/h"
START = {"standing": True}
M, U = {"category": "M"}, {"category": "U"}

# Metres count from the first magnet or the start. ZB is forced braking, with its cause and the
# window in which it must have begun; `1000+` is a 1000 Hz magnet acknowledged in time.
PZB_90_CASES = {
    "2 just under the top speed": ({}, "164 km/h, 5 s, no ZB, 85 on, alert Silent"),
    "3 top speed warning": ({}, "167 km/h, 5 s, no ZB, alert Warning"),
    "4 top speed braking ends by itself": (
        {},
        "170 km/h, ZB TopSpeed, 166 km/h, ZB TopSpeed, 160 km/h, released",
    ),
    "5 top speed in M": (M, "128 km/h, no ZB, 130 km/h, ZB TopSpeed"),
    "5 top speed in U": (U, "108 km/h, no ZB, 110 km/h, ZB TopSpeed"),
    "6 not acknowledged": ({}, "80 km/h, 1000 Hz, 5 s, ZB NotAcknowledged 3.95 4.05 s"),
    "6 not acknowledged with an MVB": (
        {"acknowledge_time": 2.5},
        "80 km/h, 1000 Hz, 5 s, ZB NotAcknowledged 2.45 2.55 s",
    ),
    "7 lamps light on letting go": (
        {},
        "80 km/h, 1000 Hz, 2 s, yellow off, hold WT, alert KeyTone, yellow off, free WT,"
        "yellow on, 85 flashes, 5 s, no ZB",
    ),
    "8 curve at 125": ({}, "125 km/h, 1000+, 15 s, ZB Curve1000Hz 11 13.5 s"),
    "9 curve at 90": ({}, "90 km/h, 1000+, 25 s, ZB Curve1000Hz 21 23 s"),
    "10 curve in M": (M, "75 km/h, 1000+, 30 s, ZB Curve1000Hz 26 29 s"),
    "11 curve in U": (U, "60 km/h, 1000+, 40 s, ZB Curve1000Hz 31 38 s"),
    **{
        f"12 kept to in {category}": (
            {"category": category},
            f"{blue - 1} km/h, 1000+, to 699, yellow on, to 701, yellow off, to 1249,"
            f"{blue} flashes, limit {blue}, to 1251, {blue} on, no ZB",
        )
        for category, blue in (("O", 85), ("M", 70), ("U", 55))
    },
    "13 Frei too early": ({}, "80 km/h, 1000+, to 650, FT, to 900, 90 km/h, ZB Curve1000Hz"),
    "14 Frei": ({}, f"{RELEASED}, no ZB, 85 on"),
    "15 500 Hz after Frei": (
        {},
        "30 km/h, 1000+, to 710, FT, to 750, 500 Hz, ZB ReleasedBefore500Hz",
    ),
    "16 500 Hz long after Frei": ({}, "40 km/h, 1000+, to 750, FT, to 1300, 500 Hz, no ZB, red on"),
    "17 1000 Hz too fast after Frei": ({}, f"{RELEASED}, to 1100, no ZB, 1000 Hz, ZB Curve1000Hz"),
    "18 1000 Hz after Frei": (
        {},
        "80 km/h, 1000+, to 750, FT, to 1100, 1000+, limit 85, to 2349, limit 85, to 2352,"
        "limit 165, no ZB",
    ),
    "19 1000 Hz long after Frei": ({}, f"{RELEASED}, to 1300, 1000 Hz, limit 165, WT, 5 s, no ZB"),
    "20 two 1000 Hz": (
        {},
        "80 km/h, 1000+, to 1000, 1000+, limit 85, to 1699, yellow on, to 1702, yellow off,"
        "to 2249, limit 85, to 2252, limit 165, no ZB",
    ),
    "21 slow for 14 s": ({}, "40 km/h, 1000+, 9 km/h, 14 s, 60 km/h, 20 s, no ZB, 85 flashes"),
    "22 slow for 16 s": ({}, f"{RESTRICTIVE}, alt, yellow on, limit 45, no ZB"),
    "23 restrictive": ({}, f"{RESTRICTIVE}, to 600, 47 km/h, ZB Restrictive1000Hz"),
    "24 Frei when restrictive": ({}, f"{RESTRICTIVE}, to 720, FT, 60 km/h, 5 s, no ZB, 85 on"),
    "25 restrictive runs out": (
        {},
        f"{RESTRICTIVE}, to 701, yellow off, to 1249, alt, to 1251, 85 on, no ZB",
    ),
    "26 restrictive in U": (U, f"{RESTRICTIVE}, alt, limit 45"),
    "27 1000 Hz when restrictive": (
        {},
        f"{RESTRICTIVE}, to 1000, 1000+, to 1249, limit 45, to 1251, limit 85, 80 km/h, to 2249,"
        "limit 85, to 2252, limit 165, no ZB",
    ),
    "28 500 Hz too fast in O": ({}, "66 km/h, 500 Hz, ZB Curve500Hz"),
    "28 500 Hz too fast in M": (M, "51 km/h, 500 Hz, ZB Curve500Hz"),
    "28 500 Hz too fast in U": (U, "41 km/h, 500 Hz, ZB Curve500Hz"),
    "29 500 Hz curve": ({}, "55 km/h, 500 Hz, to 100, ZB Curve500Hz 76 84 m"),
    **{
        f"30 500 Hz kept to in {category}": (
            {"category": category},
            f"{speed} km/h, 500 Hz, to 100, FT, to 249, red on, {blue} on, to 251, red off, no ZB",
        )
        for category, speed, blue in (("O", 44, 85), ("M", 34, 70), ("U", 24, 55))
    },
    "31 early stop under 500 Hz": (
        {},
        "30 km/h, 500 Hz, to 60, 0 km/h, 20 s, alt, red on, 20 km/h, to 153, limit 25, to 199,"
        "red on, to 201, red off, 85 on, no ZB",
    ),
    "32 late stop under 500 Hz": (
        {},
        f"{STOPPED_LATE}, alt, red on, limit 25, to 249, red on, to 251, red off, no ZB",
    ),
    "33 restrictive passes to 500 Hz": (
        {},
        f"{RESTRICTIVE}, to 740, 500 Hz, to 800, ZB Restrictive500Hz 778 787 m",
    ),
    "34 restrictive 500 Hz in M": (
        M,
        f"{RESTRICTIVE}, to 740, 30 km/h, 500 Hz, ZB Restrictive500Hz",
    ),
    "35 1000 Hz reappears": (
        {},
        "40 km/h, 1000+, to 740, 500 Hz, to 989, red on, 85 on, to 992, red off, 85 flashes,"
        "to 1249, 85 flashes, to 1251, 85 on, no ZB",
    ),
    "36 2000 Hz": ({}, "10 km/h, 2000 Hz, ZB Magnet2000Hz, yellow flashes, red flashes, 85 off"),
    "37 Befehl": (
        {},
        "35 km/h, hold BT, befehl off, 2000 Hz, 5 s, befehl on, limit 40, free BT, befehl off,"
        "limit 165, no ZB",
    ),
    "38 Befehl too fast": ({}, "47 km/h, hold BT, no ZB, 2000 Hz, ZB OverrideSpeed"),
    "39 Befehl keeps lower limits": (
        {},
        f"{STOPPED_LATE}, hold BT, to 200, 2000 Hz, to 240, no ZB, 30 km/h, ZB Restrictive500Hz",
    ),
    "40 start programme": (
        START,
        "4 km/h, 85 on, 40 km/h, alt, yellow off, to 549, alt, to 551, 85 on, no ZB",
    ),
    "41 start programme too fast": (START, "40 km/h, to 300, 47 km/h, ZB StartProgramme"),
    "42 Frei in the start programme": (START, "40 km/h, to 50, FT, to 400, 70 km/h, no ZB"),
    "43 500 Hz after Frei in the start programme": (
        START,
        "20 km/h, to 50, FT, to 300, 500 Hz, ZB ReleasedBefore500Hz",
    ),
    "44 Frei only at a stand": (
        {},
        "60 km/h, 2000 Hz, FT, ZB Magnet2000Hz, 0 km/h, 1 s, ZB Magnet2000Hz, FT, released",
    ),
    "45 I60 in time": ({"pzb": PzbVariant.I60}, "110 km/h, 1000+, 18 s, 94 km/h, 5 s, no ZB"),
    "45 I60 too fast": (
        {"pzb": PzbVariant.I60},
        "110 km/h, 1000+, 18 s, 97 km/h, 5 s, ZB Check1000Hz 19.9 20.1 s",
    ),
    "Wachsam held across the magnet": ({}, "80 km/h, hold WT, to 200, 1000 Hz, 5 s, no ZB"),
    "Wachsam held too long": ({}, "80 km/h, hold WT, to 230, 1000 Hz, 5 s, ZB NotAcknowledged"),
    "a second 1000 Hz blanks the lamp": (
        {},
        "80 km/h, 1000+, to 400, 1000+, yellow off, 0.6 s, yellow on",
    ),
    "a slow vehicle has its own top speed": (
        {"v_max": 100},
        "106 km/h, alert Warning, no ZB, 110 km/h, ZB TopSpeed",
    ),
    "supervision survives the release of a braking": (
        {},
        f"{RESTRICTIVE}, to 800, 47 km/h, 0 km/h, FT, released, limit 45, FT, limit 165",
    ),
    "a top speed braking does not hide a 2000 Hz magnet": (
        {},
        "170 km/h, 2000 Hz, 100 km/h, ZB Magnet2000Hz",
    ),
}


@pytest.mark.parametrize(("options", "script"), PZB_90_CASES.values(), ids=PZB_90_CASES)
def test_pzb_follows_the_rulebook(options, script):
    Bench(**options).run(script)


@pytest.mark.parametrize(
    ("percentage", "freight", "category"),
    [(111, False, "O"), (110, False, "M"), (66, False, "M"), (65, False, "U"), (120, True, "U")],
)
def test_the_category_follows_from_the_train_data(percentage, freight, category):
    bench = Bench()
    bench.enter(percentage, freight=freight)
    assert bench.run("1 s").view.category.name == category


# The speed and time of the 1000 Hz supervision in O, M and U.
BUILDS = {
    PzbVariant.I54: ((95, 20), (90, 26), (80, 34)),
    PzbVariant.I60: ((95, 20), (75, 26), (60, 34)),
    PzbVariant.I60M: ((95, 20), (75, 26), (60, 34)),
    PzbVariant.Pzb60: ((95, 20), (75, 26), (60, 34)),
    PzbVariant.I60R: ((95, 20), (75, 26), (60, 34)),
    PzbVariant.Pzb90V15: ((85, 23), (70, 29), (55, 38)),
    PzbVariant.Pzb90V20: ((85, 23), (70, 29), (55, 38)),
}
CHECKING_ONCE = [PzbVariant.I54, PzbVariant.I60, PzbVariant.I60M, PzbVariant.Pzb60]


@pytest.mark.parametrize("category", range(3))
@pytest.mark.parametrize("build", BUILDS, ids=lambda build: build.name)
def test_each_build_brakes_a_train_just_over_its_1000_hz_speed(build, category):
    speed, seconds = BUILDS[build][category]
    cause = "Check1000Hz" if build in CHECKING_ONCE else "Curve1000Hz"
    Bench("OMU"[category], pzb=build).run(
        f"{speed} on, {speed + 0.5} km/h, 1000+, yellow on, {seconds} s,"
        f"ZB {cause} {seconds - 0.5} {seconds + 0.1} s, 0 km/h, FT, released"
    )


@pytest.mark.parametrize("build", CHECKING_ONCE, ids=lambda build: build.name)
def test_older_builds_check_once_and_have_no_curves(build):
    Bench(pzb=build, standing=True).run(
        "180 km/h, 1000+, 18 s, 90 km/h, 2 s, yellow off, 120 km/h, 64 km/h, 500 Hz, 5 s, no ZB,"
        "hold BT, 2000 Hz, free BT, no ZB, 66 km/h, 500 Hz, ZB Check500Hz"
    )


def test_the_i60r_has_curves_but_no_restrictive_mode_or_start_programme():
    Bench(pzb=PzbVariant.I60R, standing=True).run(
        "60 km/h, 1000+, 0 km/h, 20 s, limit 95, 55 km/h, 500 Hz, no ZB, 10 s, ZB Curve500Hz"
    )


def test_the_category_switch_acts_only_at_a_stand():
    bench = Bench().run("50 km/h")
    bench.cab.train_type = 2
    bench.run("1 s, 85 on, 0 km/h, 55 on, 85 off, limit 105")


def test_an_isolated_pzb_lets_go_and_reads_nothing():
    bench = Bench().run("60 km/h, 2000 Hz, ZB Magnet2000Hz")
    bench.cab.pzb_isolated = True
    bench.run("1 s, released, 2000 Hz, 1000 Hz, 5 s, released, yellow flashes, red off, 85 off")


def test_an_empty_pipe_shows_like_isolation():
    bench = Bench()
    bench.sensors.pipe_pressure = 2.0
    bench.run("1 s, yellow flashes, 85 off, no ZB")


def test_switching_on_runs_the_function_test_and_then_the_start_programme():
    bench = Bench(standing=True, lzb=True, gnt=True).run("FT, limit 165")
    bench.sensors.powered = False
    assert set(bench.run("1 s").view.lamps.values()) == {Lamp.Off}
    bench.sensors.powered = True
    assert set(bench.run("4 s").view.lamps.values()) == {Lamp.On}
    assert bench.view.traction_cut
    bench.run("2 s, 85 on, yellow off, lzb_b on, lzb_ue off, limit 45, no ZB")
    assert not bench.view.traction_cut


def test_the_battery_switch_is_no_way_out_of_a_braking():
    bench = Bench().run("60 km/h, 2000 Hz")
    for powered in (False, True):
        bench.sensors.powered = powered
        bench.run("1 s, ZB PowerLoss")
    bench.run("0 km/h, released")


def test_traction_returns_only_after_the_throttle_has_been_at_zero():
    bench = Bench()
    bench.cab.throttle = 0.5
    assert bench.run("10 km/h, 2000 Hz, 0 km/h, FT, released").view.traction_cut
    bench.cab.throttle = 0.0
    assert not bench.run("0.1 s").view.traction_cut


def test_an_intervention_says_why_in_words():
    (cause,) = Bench().run("80 km/h, 1000+, 25 s, 92 km/h, 1 s").view.causes
    assert cause.text == "1000 Hz curve: 92 km/h, 85 allowed"
    assert cause.recovery == Recovery.StopAndRelease
    assert Intervention(Cause.Curve1000Hz, 85.01 / 3.6, 85 / 3.6).speed_kmh == 86


def test_every_cause_has_a_text_and_advice():
    interventions = [Intervention(cause, 20.0, 10.0) for cause in Cause if cause]
    assert len({one.text for one in interventions}) == len(interventions)
    assert all(one.advice for one in interventions)


def test_the_log_keeps_the_latest_eight():
    bench = Bench()
    for speed in range(10, 20):
        bench.run(f"{speed} km/h, 2000 Hz, 0 km/h, FT")
    assert bench.view.forced_brakings == 10
    assert [cause.speed_kmh for cause in bench.view.causes] == list(range(12, 20))
