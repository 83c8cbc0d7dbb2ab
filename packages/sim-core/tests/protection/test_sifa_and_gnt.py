import pytest
from protection_bench import Bench

from railsim.sim_core import KMH
from railsim.sim_core.protection import SifaKind
from railsim.sim_core.protection.records import Transmitter

SIFA_CASES = {
    "lamp, horn, braking": (
        SifaKind.TimeTime,
        "160 km/h, 29.9 s, sifa off, 0.2 s, sifa on, alert Silent, 2.5 s, alert Horn, 3 s,"
        "ZB Sifa 34.9 35.1 s",
    ),
    "a tap restarts it": (
        SifaKind.TimeTime,
        "50 km/h, 33 s, Sifa, sifa off, 29 s, sifa off, no ZB",
    ),
    "operating it ends the braking": (SifaKind.TimeTime, "50 km/h, 36 s, ZB Sifa, Sifa, released"),
    "the braking outlasts the stop": (SifaKind.TimeTime, "50 km/h, 36 s, 0 km/h, 5 s, ZB Sifa"),
    "it rests at a stand": (SifaKind.TimeTime, "40 s, 20 km/h, 29 s, sifa off, no ZB"),
    "a held pedal": (SifaKind.TimeTime, "50 km/h, hold Sifa, 36 s, ZB Sifa 34.9 35.1 s"),
    "a pedal lifted briefly": (
        SifaKind.TimeTime,
        "50 km/h, hold Sifa, 31 s, free Sifa, 1 s, hold Sifa, 29 s, sifa off, no ZB",
    ),
    "a pedal left up": (
        SifaKind.TimeTime,
        "50 km/h, hold Sifa, 20 s, free Sifa, 2.6 s, alert Horn, 3 s, ZB Sifa 24.9 25.1 s",
    ),
    "by distance when fast": (
        SifaKind.TimeDistance,
        "200 km/h, to 1249, sifa off, to 1252, sifa on, to 1327, alert Horn, to 1410,"
        "ZB Sifa 1399 1402 m",
    ),
    "by time, then distance, when slow": (
        SifaKind.TimeDistance,
        "36 km/h, 30.1 s, sifa on, 20 s, ZB Sifa 449 451 m",
    ),
    "RZM ignores hasty taps": (
        SifaKind.Rzm,
        "50 km/h, Sifa, 4 s, Sifa, 4 s, Sifa, 22 s, sifa on, Sifa, sifa off",
    ),
    "RZM counts calm taps": (SifaKind.Rzm, "50 km/h, Sifa, 6 s, Sifa, 29 s, sifa off"),
    "RZM by distance": (SifaKind.Rzm, "200 km/h, to 1252, sifa on, 6 s, ZB Sifa 27.4 27.6 s"),
}


@pytest.mark.parametrize(("kind", "script"), SIFA_CASES.values(), ids=SIFA_CASES)
def test_sifa_follows_the_rulebook(kind, script):
    Bench(pzb=None, sifa=kind).run(script)


def test_an_isolated_sifa_never_brakes():
    bench = Bench(pzb=None, sifa=SifaKind.TimeTime)
    bench.cab.sifa_isolated = True
    bench.run("50 km/h, 40 s, no ZB")


def test_only_fitted_systems_have_lamps():
    assert Bench(pzb=None, sifa=SifaKind.TimeTime).view.indicators.keys() == {"sifa"}


def past_balise(*, fitted=True, **balise):
    bench = Bench(pzb=None, gnt=fitted).run("120 km/h")
    bench.pass_device(Transmitter.Balise, **{"speed": 150 * KMH, "length": 1000.0, **balise})
    return bench


def test_gnt_warns_then_brakes_until_the_train_is_slow_enough():
    bench = past_balise().run(
        "gnt_ue on, limit 150, 154 km/h, alert Warning, gnt_b flashes, no ZB, 157 km/h,"
        "ZB GntOverspeed, gnt_b on, 151 km/h, ZB GntOverspeed, 149 km/h, released"
    )
    assert bench.view.values == {"gnt_v_soll": pytest.approx(150)}


def test_gnt_supervises_the_way_down_to_a_target():
    # 300 m before the target, √((100/3.6)² + 2·0.6·300) is 121 km/h.
    bench = past_balise(target_speed=100 * KMH, target_distance=900.0)
    bench.run("to 600, limit 121, no ZB, to 900, limit 100, ZB GntOverspeed")


def test_gnt_data_last_until_the_rear_has_run_their_length():
    past_balise().run(
        "to 1099, gnt_ue on, to 1102, gnt_ue off, gnt_stoerung on, FT, gnt_stoerung off"
    )


@pytest.mark.parametrize("balise", [{"is_last": True}, {"speed": 0.0}])
def test_an_end_balise_or_one_without_a_speed_ends_gnt_without_a_fault(balise):
    past_balise(**balise).run("gnt_ue off, gnt_stoerung off, 180 km/h, no ZB")


def test_a_train_without_gnt_ignores_balises():
    past_balise(fitted=False).run("180 km/h, no ZB")
