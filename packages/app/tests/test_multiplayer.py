"""A server and its clients in one process, over real QUIC on loopback."""

import itertools
import random
import struct
import time
from argparse import Namespace
from datetime import time as time_of_day

import msgspec
import pytest
from aioquic.quic.connection import QuicConnection
from switchboard import Relay, Session, be_patient, eventually, signalling, udp_socket, yard_files

from railsim.app.client import DisconnectedError
from railsim.app.client.coming import coming_services
from railsim.app.client.command import ask_for_a_train
from railsim.app.net.addresses import Address, parse_address
from railsim.app.net.channel import configuration, framed
from railsim.app.net.messages import Autopilot, Board, Ending, Hello, Lever, Weather
from railsim.app.net.trust import Identity, KnownServers
from railsim.app.server.interest import Surroundings
from railsim.mod_runtime import load_mods
from railsim.schema import InputError
from railsim.sim_core import TICK, Input, Railway, Simulation
from railsim.sim_core.controls import VALVE_FULL_SERVICE
from railsim.sim_core.operations import WeatherPreset
from railsim.track_model import (
    Buffer,
    EdgeSpec,
    Geo,
    GeoPoint,
    Segment,
    SwitchPosition,
    TrackPosition,
    build_network,
)

LOCO, WAGONS, REGIONAL = range(3)


@pytest.fixture(scope="module")
def files():
    return yard_files()


@pytest.fixture
def host(kept, tmp_path, speak, write_mod, files, monkeypatch):
    be_patient(monkeypatch)

    def make(run=None, **options):
        run = run or load_mods([write_mod(files)]).start("m:yard", autopilot=False)
        return kept(Session(run, tmp_path, **options))

    return make


@pytest.fixture
def session(host):
    return host()


@pytest.fixture
def busy_day(host):
    run = load_mods().start(day="example:talbahn", service=0, autopilot=False)
    return host(run)


def told(client, text):
    return any(text in message.text for message in client.messages)


def ending_of(session, connection):
    def over():
        try:
            connection.mail()
        except DisconnectedError as error:
            return error.reason

    return session.until(over)


def is_exact(session, client):
    session.meet(client)
    return client.simulation.tables.state_bytes() == session.run.simulation.tables.state_bytes()


def test_players_get_the_runs_own_train_then_the_first_free_and_then_none(session):
    anna, ben, cem = session.drive("Anna"), session.drive("Ben"), session.join("Cem")
    assert (anna.player.index, ben.player.index) == (LOCO, REGIONAL)
    cem.ask_for(None)
    session.until(lambda: told(cem, "No train is free"))
    assert not cem.is_driving
    assert [cem.driver_of(train) for train in cem.simulation.trains] == ["Anna", None, "Ben"]


def test_the_server_refuses_a_train_that_is_taken_or_cannot_pull(session):
    session.drive("Anna")
    ben = session.join("Ben")
    for index, refusal in ((LOCO, "Somebody else is driving Lz 1"), (WAGONS, "no vehicle that")):
        ben.ask_for(ben.simulation.trains[index])
        session.until(lambda refusal=refusal: told(ben, refusal))
    assert session.run.staff.taken == [LOCO]


def test_a_lever_shows_at_once_and_acts_at_the_same_step_on_every_copy(session):
    anna, ben = session.drive("Anna", REGIONAL), session.join("Ben")
    anna.player.set_control(Input.Throttle, 0.8125)
    assert anna.player.control(Input.Throttle) == 0.8125
    assert session.run.simulation.trains[REGIONAL].control(Input.Throttle) != 0.8125
    session.until(lambda: ben.simulation.trains[REGIONAL].control(Input.Throttle) == 0.8125)
    session.run_for(15)
    assert anna.player.speed > 0.5
    assert is_exact(session, anna)
    assert is_exact(session, ben)


def test_a_key_tapped_within_one_tick_is_down_for_a_tick(session):
    anna, horn = session.drive(), []
    session.run.every_tick(lambda run: horn.append(run.simulation.trains[LOCO].cab.horn))
    for position in (1, 0, 1, 0):
        anna.player.set_control(Input.Horn, position)
    session.until(lambda: sum(horn) == 2 and not horn[-1])


def test_a_client_can_work_only_its_own_train(session):
    session.drive("Anna", LOCO)
    ben, loco = session.drive("Ben", REGIONAL), session.run.simulation.trains[LOCO]
    ben.connection.send(Lever.at(LOCO, Input.CabLight, 1.0), Autopilot(LOCO, True))
    ben.connection.send(Lever.at(1999, Input.Horn, 1.0), Lever.at(REGIONAL, Input.CabLight, 1.0))
    session.until(lambda: session.run.simulation.trains[REGIONAL].cab.cab_light)
    assert not loco.cab.cab_light
    assert not session.run.drivers.is_driving(loco)
    assert ben.hold_train(ben.player) == "In a shared run that is up to the server."
    with pytest.raises(InputError, match="up to the server"):
        ben.rewind(5)


def test_the_ai_resumes_a_working_and_a_train_without_one_is_secured(session):
    run, trains = session.run, session.run.simulation.trains
    anna, ben = session.drive("Anna", LOCO), session.drive("Ben", REGIONAL)
    assert not run.drivers.is_driving(trains[REGIONAL])
    anna.player.set_control(Input.BrakeValve, 0.15)
    anna.player.set_control(Input.Horn, 1.0)
    session.until(lambda: trains[LOCO].cab.horn)
    anna.leave_train()
    session.clients.remove(ben)
    ben.close()
    session.until(lambda: not run.staff.taken and not anna.is_driving)
    assert run.drivers.is_driving(trains[REGIONAL])
    assert (trains[LOCO].cab.brake_valve, trains[LOCO].cab.horn) == (VALVE_FULL_SERVICE, False)


def test_the_ai_resumes_when_a_player_falls_silent(session, kept, monkeypatch):
    relay = kept(Relay(session.address))
    session.drive("Anna", REGIONAL, via=relay.address)
    relay.loss = 1.0
    monkeypatch.setattr("railsim.app.server.listener.SILENCE", 0.2)
    session.until(lambda: session.run.drivers.is_driving(session.run.simulation.trains[REGIONAL]))
    assert session.lines[-1] == "Anna is gone: the connection was lost."


def test_one_who_reconnects_gets_the_train_back_even_before_the_timeout(session, kept):
    relay = kept(Relay(session.address))
    session.drive("Anna", REGIONAL, via=relay.address)
    relay.loss = 1.0
    time.sleep(1.1)
    assert session.drive("Anna").player.index == REGIONAL


def test_a_server_that_is_shut_down_says_so_and_resumes_with_everybodys_train(host, tmp_path):
    session = host()
    anna = session.drive("Anna", REGIONAL)
    session.run_for(1)
    session.server.crew.attach()
    session.stop()
    session.run.save(tmp_path / "state.save")
    with pytest.raises(DisconnectedError, match="the server was shut down"):
        eventually(lambda: anna.advance(0.01))
    resumed = host(session.run.mods.load(tmp_path / "state.save"), identity=session.identity)
    assert resumed.run.simulation.time == session.run.simulation.time
    assert resumed.drive("Anna").player.index == REGIONAL


def test_a_late_joiner_has_the_servers_switches_signals_and_services(busy_day):
    run = busy_day.run
    at_first = signalling(run)
    eventually(lambda: signalling(run)["switches"] != at_first["switches"], lambda: run.advance(10))
    client = busy_day.join()
    busy_day.meet(client)
    assert signalling(client) == signalling(run) != at_first
    # A service that appears after the joining appears on the client too.
    turns = [turn.service for turn in run.services.results() if turn.train is not None]
    while [turn.service for turn in run.services.results() if turn.train is not None] == turns:
        run.advance(5)
        busy_day.tick()
    assert is_exact(busy_day, client)
    assert client.replica.snapshots == 0


def test_players_who_come_between_two_services_get_the_next_or_the_one_they_name(host):
    # RB 24005 and RB 24006 are the trains of the hour, and none is out before them.
    session = host(load_mods().start(day="example:talbahn", time=time_of_day(7), autopilot=False))
    anna, ben = session.join("Anna"), session.join("Ben")
    first, second, *_ = coming = coming_services(anna)
    assert not anna.free_trains
    assert {first.service.number, second.service.number} == {"RB 24005", "RB 24006"}
    assert len(coming) == len(session.run.services.day.services)
    ask_for_a_train(anna, Namespace(train=None, service=None), autopilot=False)
    ask_for_a_train(ben, Namespace(train=second.service.number, service=None), autopilot=True)
    assert f"{second.service.number} from {second.due:%H:%M}" in str(ben.status)
    session.run.advance((first.due - session.run.clock).total_seconds() - 1)
    assert not any(train.in_service for train in session.run.simulation.trains)
    session.run.advance((second.due - first.due).total_seconds())
    session.until(lambda: anna.is_driving and ben.is_driving and ben.autopilot)
    assert (anna.player.number, ben.player.number) == (first.service.number, second.service.number)
    assert (anna.autopilot, anna.awaited) == (False, None)


def test_a_shared_day_is_not_over_after_24_hours(host, monkeypatch):
    session = host(load_mods([]).start(day="builtin:musterbahn"))
    anna = session.join()
    monkeypatch.setattr("railsim.mod_runtime.run.DAY", 1.0)
    session.until(lambda: anna.simulation.time > 1)
    assert session.run.finished
    assert not anna.finished


def test_a_train_that_is_off_by_a_metre_is_drawn_back_through_its_speed(session):
    anna = session.join()
    session.until(lambda: anna.simulation.trains[REGIONAL].speed > 5)
    session.meet(anna)
    tables, row = anna.simulation.tables, anna.simulation.trains[REGIONAL].record
    rows = (tables.vehicles.rows[row.first_vehicle + n] for n in range(row.vehicle_count))
    for part in (row.front, row.rear, *rows):
        part.cursor.s += 1.0
    gaps = []
    anna.every_tick(lambda _: gaps.append(anna.replica.gaps[REGIONAL]))
    session.run_for(15)
    assert min(gaps) == pytest.approx(-1.0, abs=0.01)
    # At the fastest closing speed of 0.5 m/s, a tick makes 5 cm.
    after = gaps[gaps.index(min(gaps)) :]
    assert 0.01 < max(b - a for a, b in itertools.pairwise(after)) < 0.06
    assert abs(gaps[-1]) < 0.01
    assert anna.replica.snapshots == 0


def test_a_switch_that_differs_from_the_servers_is_mended_by_a_snapshot(busy_day, monkeypatch):
    monkeypatch.setattr("railsim.app.server.server._MOMENT_INTERVAL_FOR_ONE", 0.0)
    anna = busy_day.drive()
    node, position = [*anna.simulation.interlocking.switches.items()][-1]
    anna.simulation.interlocking.lay_switch(node, SwitchPosition(not position))
    busy_day.until(lambda: anna.replica.snapshots)
    assert is_exact(busy_day, anna)
    assert signalling(anna) == signalling(busy_day.run)
    assert anna.is_driving


def test_the_weather_is_asked_of_the_server_which_will_not_change_it_at_every_whim(session):
    anna = session.join()
    anna.set_weather(WeatherPreset.Rain)
    anna.connection.send(Weather(WeatherPreset.Fog))
    session.until(lambda: told(anna, "only just been changed"))
    session.run_for(1)
    session.meet(anna)
    rainy = session.run.mods.start("m:yard")
    assert anna.weather.snapshot() == session.run.weather.snapshot() != rainy.weather.snapshot()


def test_near_trains_are_sent_ten_times_a_second_far_ones_once_and_none_past_20_km():
    start = Geo(point=GeoPoint(lat=52.0, lon=10.0, height=100.0), heading_deg=90)
    edge = EdgeSpec(from_=0, to=1, start=start, segments=(Segment(len=30_000.0, k0=0.0, dk=0.0),))
    simulation = Simulation(Railway(build_network([Buffer()] * 2, [edge])))
    coach = load_mods([]).vehicle("builtin:coach")
    for s in (100.0, 3050.0, 3150.0, 20_000.0, 20_200.0):
        simulation.add_train([coach], TrackPosition(0, s))
    sent = [train for tick in range(10) for train in Surroundings(simulation).due(0, tick)]
    assert [sent.count(train) for train in range(5)] == [10, 10, 1, 1, 0]


def test_a_waiting_server_runs_only_while_somebody_drives_or_nobody_could(host):
    session = host(waits=True)
    anna = session.join()
    assert session.run.simulation.time == 0
    anna.ask_for(None)
    session.run_for(0.5)
    at_midnight = host(load_mods([]).start(day="builtin:musterbahn"), waits=True)
    at_midnight.tick()
    assert at_midnight.run.simulation.time > 0


def test_a_wrong_password_is_refused_and_guessing_is_cut_short(host):
    session = host(password="Hp 1")
    session.connect(password="Hp 1")
    with pytest.raises(DisconnectedError, match="the password is wrong"):
        session.connect(password="Hp 0")
    outcomes = []
    while Ending.TooManyAttempts not in outcomes:
        assert len(outcomes) < 10
        with pytest.raises(DisconnectedError) as refusal:
            session.connect()
        outcomes.append(refusal.value.reason)
    assert len(session.server.crew.players) == 1


def test_a_full_server_and_another_release_say_so(host, monkeypatch):
    session = host(max_players=1)
    session.connect("Anna")
    with pytest.raises(DisconnectedError, match="the server is full"):
        session.connect("Ben")
    monkeypatch.setattr("railsim.app.server.server.RELEASE", "9.9")
    with pytest.raises(DisconnectedError, match=r"the server runs railsim 9\.9"):
        session.connect("Ben")


def test_a_changed_certificate_is_refused_before_the_password_is_sent(host, kept, tmp_path):
    first, second = host(), host()
    relay = kept(Relay(first.address))
    first.connect(via=relay.address).close()
    relay.server = tuple(second.address)
    with pytest.raises(InputError, match="may be posing as the server"):
        second.connect(via=relay.address, password="secret")
    assert not any("joined" in line for line in second.lines)
    KnownServers(tmp_path / "known.json").forget(relay.address)
    assert second.connect(via=relay.address).fingerprint


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("vehicles/loco.ron", "mass_empty: ", "mass_empty: 1", "`m` (the vehicle `m:loco`)"),
        ("timetable/rb.ron", "400.0", "401.0", "`m` (the timetable of RB 2)"),
        ("mod.ron", "", "", "`m` (it is not installed"),
    ],
)
def test_other_content_is_refused_with_the_name_of_its_mod(
    session, write_mod, files, file, old, new, named
):
    other = write_mod(files | {file: files[file].replace(old, new)}, root="own") if old else None
    with pytest.raises(InputError) as refusal:
        session.join(mods=load_mods([other] if other else []))
    assert named in str(refusal.value)
    session.until(lambda: not session.server.crew.players)


def packed(*fields):
    data = msgspec.msgpack.encode(fields)
    return struct.pack("<I", len(data)) + data


NONSENSE = {
    "random": struct.pack("<I", 200) + random.Random(1).randbytes(200),
    "cut short": struct.pack("<I", 5) + framed(Lever.at(0, Input.Horn, 1.0))[4:9],
    "too long": struct.pack("<I", 2**31),
    "not a number": packed(1, 0, 0, float("nan")),
    "beyond its travel": packed(1, 0, 0, 60_001),
    "no such control": packed(1, 0, 999, 0),
    "the server's own": framed(Board(0, 1, "x")),
    "hello again": framed(Hello(1, "", "", "", bytes(16))),
}


def test_a_bad_client_is_dropped_and_the_others_drive_on(session, kept):
    anna = session.drive("Anna", REGIONAL)
    faults = {
        **{name: (lambda c, d=data: c.send_bytes(d)) for name, data in NONSENSE.items()},
        "ends in a message": lambda c: c.quic.send_stream_data(0, b"\x09\0\0\0a", True),
        "another stream": lambda c: c.quic.send_stream_data(4, b"x"),
        "a random datagram": lambda c: c.quic.send_datagram_frame(b"\xc1\xff"),
        "a flood": lambda c: c.send_bytes(framed(Lever.at(0, Input.Horn, 1.0)) * 3000),
    }
    for name, commit in faults.items():
        connection = session.connect(name)
        with connection._lock:
            commit(connection.channel)
        expected = Ending.TooFast if name == "a flood" else Ending.BadMessage
        assert ending_of(session, connection) == expected, name
    noise, chance = kept(udp_socket()), random.Random(2)
    for size in (0, 1, 20, 1200, 1500):
        noise.sendto(chance.randbytes(size), session.address)
        noise.sendto(b"\xc0\0\0\0\x01\x08" + chance.randbytes(size), session.address)
    anna.player.set_control(Input.CabLight, 1.0)
    session.until(lambda: session.run.simulation.trains[REGIONAL].cab.cab_light)
    session.run_for(1)
    assert is_exact(session, anna)
    assert [player.name for player in session.server.crew.players.values()] == ["Anna"]


def test_connections_that_never_say_hello_are_bounded_and_keep_nobody_from_driving(session, kept):
    anna, line = session.drive(), kept(udp_socket())
    for _ in range(30):
        quic = QuicConnection(configuration=configuration(is_client=True))
        quic.connect(tuple(session.address), time.monotonic())
        line.sendto(*quic.datagrams_to_send(time.monotonic())[0])
        session.tick()
    assert len(session.server.listener.peers) == 1 + 16
    assert is_exact(session, anna)
    assert anna.report()["trains"][0]["number"] == "Lz 1"


def test_a_name_cannot_write_to_the_hosts_terminal(session, monkeypatch):
    monkeypatch.setattr("railsim.app.client.connection.printable", lambda text, _: text)
    session.connect("\x1b[2J{ $x }\n")
    assert session.lines[0].startswith("[2J{ $x } has joined")


def test_a_save_from_between_two_ticks_is_served(host, write_mod, files):
    run = load_mods([write_mod(files)]).start("m:yard")
    run.advance(0.035)
    session = host(run)
    assert is_exact(session, session.drive())


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b'{"servers": 3}', b'{"version": 2}'])
def test_damaged_trust_files_are_named_and_left_alone(tmp_path, speak, content):
    (file := tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match="file: it is damaged"):
        KnownServers(file).admit(Address("example.test", 1), "print", "Anna")
    with pytest.raises(InputError, match="file: it does not hold a certificate"):
        Identity.kept_in(file)
    assert file.read_bytes() == content


def test_addresses_are_read_as_users_write_them():
    assert parse_address(" example.test ") == ("example.test", 27015)
    assert parse_address("[::1]:9") == ("::1", 9)
    assert parse_address("1436", default_host="127.0.0.1") == ("127.0.0.1", 1436)


@pytest.mark.parametrize("ticks_kept", [25, 3000])
def test_a_servers_replay_repeats_what_its_players_did(session, tmp_path, monkeypatch, ticks_kept):
    monkeypatch.setattr("railsim.app.server.server.REPLAY_TICKS", ticks_kept)
    run, anna = session.run, session.drive("Anna")
    anna.player.set_control(Input.BrakeValve, 0.7)
    session.run_for(3)
    anna.set_weather(WeatherPreset.Rain)
    for engaged in (True, False):
        anna.autopilot = engaged
        session.until(lambda engaged=engaged: anna.autopilot == engaged)
    anna.player.set_control(Input.Horn, 1)
    anna.leave_train()
    session.until(lambda: not run.staff.taken)
    session.drive("Ben")
    session.run_for(1)
    run.save_replay(tmp_path / "shared.replay")

    again = run.mods.replay(tmp_path / "shared.replay")
    assert (again.simulation.time > 0) == (ticks_kept == 25)
    again.advance(again.replay.end - again.simulation.time + TICK)
    assert again.replay.matches
