"""The Zusi 3 interface, against the independent client pyzusi3 and against plain sockets."""

import asyncio
import random
import signal
import socket
import struct
from contextlib import suppress

import pytest
from pyzusi3 import messages as zusi
from pyzusi3.client import ZusiClient
from pyzusi3.messagecoders import encode_obj
from switchboard import ANY_PORT, Program, Session, be_patient, eventually

from railsim.app.zusi import ZusiServer
from railsim.app.zusi.framing import FramingError, Reader, encoded, f32, text, u8, u16
from railsim.mod_runtime import load_mods
from railsim.sim_core import KMH, TICK, Input
from railsim.sim_core.controls import VALVE_EMERGENCY, VALVE_LAP
from railsim.sim_core.protection import TrainCategory
from railsim.track_model import TrackPosition

SHOWN = zusi.FAHRPULT_ANZEIGEN
WANTED = [
    SHOWN.GESCHWINDIGKEIT,
    SHOWN.DRUCK_HAUPTLUFTLEITUNG,
    SHOWN.DRUCK_BREMSZYLINDER_1,
    SHOWN.DRUCK_HAUPTLUFTBEHAELTER,
    SHOWN.ZUGKRAFT_GESAMT,
    SHOWN.FAHRLEITUNGSSPANNUNG,
    SHOWN.STATUS_SIFA,
    SHOWN.STATUS_ZUGBEEINFLUSSUNG,
    SHOWN.STATUS_TUEREN,
]
CONTROL, COMMAND, ACTION = (
    zusi.INPUT_TASTATURZUORDNUNG,
    zusi.INPUT_TASTATURKOMMANDO,
    zusi.INPUT_TASTATURAKTION,
)
HELLO = encoded({1: {1: {1: u16(2), 2: u16(2), 3: text("desk"), 4: text("1")}}})


def notch(control, position, action=ACTION.Absolut):
    return zusi.INPUT(control, COMMAND.Unbestimmt, action, position, 0.0)


def tap(control, name):
    return [
        zusi.INPUT(control, COMMAND[f"{name}_{way}"], ACTION[way], 0, 0.0) for way in ("Down", "Up")
    ]


class Desk:
    """pyzusi3 on an event loop that turns only when the test waits. `step` works the other side."""

    def __init__(self, address, step=lambda: None):
        self._loop, self._step = asyncio.new_event_loop(), step
        self.client = ZusiClient(*address)
        self.client.request_status(WANTED, True, [zusi.PROGRAMMDATEN.ZUGNUMMER])
        self._loop.create_task(self.client.connect())
        self.until(lambda: self.cab and self.doors)

    def close(self):
        self.client.disconnect()
        for task in asyncio.all_tasks(self._loop):
            task.cancel()
        self._loop.run_until_complete(asyncio.sleep(0))
        self._loop.close()

    def until(self, holds):
        def step():
            self._step()
            self._loop.run_until_complete(asyncio.sleep(0.001))

        return eventually(holds, step)

    def send(self, *inputs):
        for each in inputs:
            self.client.send_input(each)

    cab = property(lambda self: self.client.local_state.get(zusi.DATA_FTD))
    sifa = property(lambda self: self.client.local_state.get(zusi.STATUS_SIFA))
    doors = property(lambda self: self.client.local_state.get(zusi.STATUS_TUEREN))
    pzb = property(lambda self: self.client.local_state.get(zusi.STATUS_INDUSI_BETRIEBSDATEN))


@pytest.fixture
def server(kept, monkeypatch):
    monkeypatch.setattr("railsim.app.zusi.server.SENDING_INTERVAL", 0.0)
    return kept(ZusiServer(ANY_PORT))


@pytest.fixture(scope="module")
def mods():
    return load_mods([])


@pytest.fixture
def plug_in(kept, server):
    """The run's clock stands until `desk.set_pace` says how far each turn takes it."""

    def connect(run):
        def step():
            server.serve(run)
            run.advance(pace[0])

        pace = [0.0]
        desk = kept(Desk(server.address, step))
        desk.set_pace = lambda seconds: pace.__setitem__(0, seconds)
        return desk

    return connect


def test_pyzusi3_reads_speed_pressures_and_pzb_lamps_of_a_moving_train(mods, plug_in):
    run = mods.start(autopilot=False, start=TrackPosition(0, 900.0), speed=72 * KMH)
    desk, loco = plug_in(run), run.player.cab_vehicle
    assert desk.cab.geschwindigkeit == pytest.approx(20.0)
    assert desk.cab.druck_hauptluftleitung == pytest.approx(5.0)
    assert desk.cab.druck_bremszylinder_1 == 0.0
    assert desk.cab.druck_hauptluftbehaelter == pytest.approx(loco.main_reservoir_pressure)
    desk.set_pace(TICK)
    desk.until(lambda: desk.cab.fahrleitungsspannung == 15_000 and desk.pzb.lm_o.name == "AN")
    assert (desk.pzb.m_o, desk.pzb.lm_1000hz.name, desk.pzb.m_m) == (1, "AUS", 0)
    assert desk.client.local_state[zusi.DATA_PROG].zugnummer == "RE 4711"

    # The distant signal shows caution, and nobody acknowledges it.
    desk.until(lambda: desk.pzb.zwangsbremsung.value == 1)
    assert desk.pzb.lm_1000hz.name == "BLINKEND"
    desk.until(lambda: desk.cab.druck_hauptluftleitung < 1 and desk.cab.druck_bremszylinder_1 > 2)
    assert desk.cab.geschwindigkeit < 20


def test_an_acknowledged_magnet_lights_the_yellow_lamp_and_flashes_the_blue(mods, plug_in):
    run = mods.start(autopilot=False, start=TrackPosition(0, 960.0), speed=72 * KMH)
    desk = plug_in(run)
    eventually(lambda: run.player.protection.record.pzb.acknowledge_timer, lambda: run.advance(0.5))
    desk.send(*tap(CONTROL.ZUGBEEINFLUSSUNG, "PZBWachsam"))
    desk.set_pace(0.02)
    desk.until(lambda: desk.pzb.lm_1000hz.name == "AN")
    assert (desk.pzb.lm_o.name, desk.pzb.zwangsbremsung.value) == ("BLINKEND", 0)


def test_pyzusi3_works_the_throttle_and_answers_the_sifa(mods, plug_in):
    run = mods.start(line="builtin:musterbahn", autopilot=False, speed=18 * KMH)
    desk = plug_in(run)
    desk.send(notch(CONTROL.FAHRSCHALTER, 3))
    desk.until(lambda: run.player.cab.throttle == pytest.approx(0.3))
    desk.set_pace(TICK)
    desk.until(lambda: desk.cab.zugkraft_gesamt > 50_000 and desk.cab.geschwindigkeit > 6)
    eventually(lambda: run.player.protection.lamps["sifa"], lambda: run.advance(0.5))
    desk.set_pace(0.02)
    desk.until(lambda: desk.sifa.lm.name == "AN")
    desk.send(*tap(CONTROL.SIFA, "Sifa"))
    desk.until(lambda: desk.sifa.lm.name == "AUS")
    assert run.player.protection.forced_brakings == 0


def test_the_lzb_shows_its_speeds_and_the_target_distance(mods, plug_in):
    run = mods.start(line="builtin:musterbahn")
    eventually(lambda: run.player.protection.is_guided, lambda: run.advance(5))
    desk, shown = plug_in(run), run.player.protection.values
    assert (desk.pzb.lzb_zustand.value, desk.pzb.lm_ue.name) == (1, "AN")
    assert desk.pzb.lzb_sollgeschwindigkeit * 3.6 == pytest.approx(shown["mfa_v_soll"])
    assert desk.pzb.lzb_zielgeschwindigkeit * 3.6 == pytest.approx(shown["mfa_v_ziel"])
    assert desk.pzb.lzb_zielweg == pytest.approx(shown["mfa_zielentfernung"], abs=1)
    # The autopilot has the levers, just as against the keyboard.
    desk.send(notch(CONTROL.FUEHRERBREMSVENTIL, 9), *tap(CONTROL.PFEIFE, "Pfeife")[:1])
    desk.set_pace(0.005)
    desk.until(lambda: run.player.cab.horn)
    assert run.player.cab.brake_valve < VALVE_EMERGENCY


def test_doors_levers_and_train_data_are_worked_and_reported(mods, plug_in):
    run = mods.start(autopilot=False)
    desk, train = plug_in(run), run.player
    desk.set_pace(TICK)
    desk.send(*tap(CONTROL.TUEREN, "TuerenLi"))
    desk.until(lambda: desk.doors.links.value == 2)
    assert (desk.doors.rechts.value, desk.doors.traktionssperre) == (0, 1)
    for given, control, position in (
        (notch(CONTROL.FUEHRERBREMSVENTIL, 2), Input.BrakeValve, VALVE_LAP),
        (notch(CONTROL.FUEHRERBREMSVENTIL, 999), Input.BrakeValve, VALVE_EMERGENCY),
        (notch(CONTROL.ZUSATZBREMSVENTIL, 250, ACTION.Absolut1000er), Input.DirectBrake, 0.25),
        (notch(CONTROL.DYNAMISCHE_BREMSE, 4), Input.Throttle, 0.3),
        (tap(CONTROL.RICHTUNGSSCHALTER, "RischaAuf")[0], Input.Reverser, 1.0),
        (tap(CONTROL.AFB_TEMPOMAT, "AFBEinAus")[0], Input.Afb, 1.0),
        (zusi.INPUT(indusi_stoerschalter=zusi.SCHALTER.AUS), Input.PzbIsolation, 1.0),
        (zusi.INPUT(indusi_zugart=zusi.INDUSI_ZUGART(3)), Input.TrainType, TrainCategory.M / 2),
    ):
        desk.send(given)
        desk.until(lambda c=control, p=position: train.control(c) == pytest.approx(p))
    desk.until(lambda: desk.pzb.zustand.name == "ABGESCHALTET_GESTOERT")
    assert zusi.DATA_OPERATION in desk.client.local_state


def test_the_power_lever_yields_to_the_desks_own_dynamic_brake_but_ends_anybody_elses(
    mods, plug_in
):
    run = mods.start(autopilot=False)
    desk, cab = plug_in(run), run.player.cab
    run.player.set_control(Input.Throttle, 0.2)
    desk.send(notch(CONTROL.FAHRSCHALTER, 3))
    desk.until(lambda: cab.throttle == pytest.approx(0.3))
    desk.send(notch(CONTROL.DYNAMISCHE_BREMSE, 4), notch(CONTROL.FAHRSCHALTER, 5))
    desk.send(notch(CONTROL.ZUSATZBREMSVENTIL, 2))
    desk.until(lambda: cab.direct_brake == pytest.approx(0.4))
    assert cab.throttle == pytest.approx(-0.4)


def test_a_desk_drives_a_train_on_a_server(mods, kept, server, tmp_path, speak, monkeypatch):
    be_patient(monkeypatch)
    session = kept(Session(mods.start(autopilot=False), tmp_path))
    client = session.drive()
    desk = kept(Desk(server.address, lambda: (server.serve(client), session.tick())))
    desk.send(notch(CONTROL.ZUSATZBREMSVENTIL, 2), tap(CONTROL.PFEIFE, "Pfeife")[0])
    desk.until(lambda: session.run.player.cab.direct_brake == 0.4 and session.run.player.cab.horn)


@pytest.mark.soak
def test_the_program_serves_a_desk_without_a_display(kept, tmp_path):
    game = kept(Program("--zusi", 0, "--line", "builtin:musterbahn", "--speed", 36, home=tmp_path))
    address = game.address
    game.says("a Zusi desk drives")
    desk = kept(Desk(address))
    desk.send(notch(CONTROL.FAHRSCHALTER, 10))
    desk.until(lambda: desk.cab.geschwindigkeit > 10.05)
    game.process.send_signal(signal.SIGTERM)
    assert game.status() == 0


def test_framing_is_that_of_the_published_example_in_any_pieces():
    message = bytes.fromhex("00000000 0200 00000000 0A00 06000000 0100 00002041 FFFFFFFF FFFFFFFF")
    assert encoded({2: {0x0A: {1: f32(10)}}}) == message
    reader = Reader()
    first, _ = (node for byte in message * 2 for node in reader.feed(bytes([byte])))
    assert first.below(0x0A)[0].attributes == [(1, struct.pack("<f", 10))]
    assert text("Münchberg Süd é ☃") == b"Muenchberg Sued e "


@pytest.mark.parametrize("data", [bytes(6) * 99, bytes(6) + b"\xfe\xff\xff\xff", b"GET / HTTP"])
def test_bytes_that_are_too_deep_too_long_or_foreign_are_refused(data):
    with pytest.raises(FramingError):
        list(Reader().feed(data))


def answers(server, run, line, count=None):
    """The next so many messages, or all until the server hangs up."""
    reader, found = Reader(), []

    def is_done():
        server.serve(run)
        with suppress(BlockingIOError):
            try:
                data = line.recv(65536, socket.MSG_DONTWAIT)
            except ConnectionResetError:
                return True
            found.extend(reader.feed(data))
            return not data or (count and len(found) >= count)

    eventually(is_done)
    return found


def test_an_impatient_client_is_answered_in_order_even_before_there_is_a_run(mods, kept, server):
    line = kept(socket.create_connection(server.address))
    line.sendall(HELLO + encoded({2: {3: {0x0A: {1: u16(1)}}}}))
    assert [node.nodes[0].id for node in answers(server, None, line, 2)] == [2, 4]
    run = mods.start(autopilot=False)
    assert answers(server, run, line, 1)[0].below(0x0A)[0].attributes == [(1, f32(0))]
    # A payload may be wider than it should.
    line.sendall(encoded({2: {0x10A: {1: {1: u16(5), 3: u16(7), 4: u16(5) + bytes(6)}}}}))
    eventually(lambda: run.player.cab.direct_brake == 1, lambda: server.serve(run))


def test_bad_clients_are_dropped_and_their_keys_let_go(mods, kept, server, plug_in):
    run = mods.start(autopilot=False)
    desk, horn = plug_in(run), encode_obj(tap(CONTROL.PFEIFE, "Pfeife")[0]).encode()
    old = kept(socket.create_connection(server.address))
    old.sendall(encoded({1: {1: {1: u16(1)}}}))
    assert (3, u8(1)) in answers(server, run, old)[0].nodes[0].attributes
    rude = kept(socket.create_connection(server.address))
    rude.sendall(horn)
    assert answers(server, run, rude) == []
    broken = kept(socket.create_connection(server.address))
    broken.sendall(HELLO + horn)
    desk.set_pace(TICK)
    desk.until(lambda: run.player.cab.horn)
    broken.sendall(random.Random(1).randbytes(64))
    desk.until(lambda: not run.player.cab.horn)
    desk.send(notch(CONTROL.ZUSATZBREMSVENTIL, 5))
    desk.until(lambda: run.player.cab.direct_brake == 1)
