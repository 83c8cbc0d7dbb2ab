"""The server and its clients as real processes."""

import json
import signal
import socket
from pathlib import Path

import pytest
from switchboard import Program, Relay, signalling, udp_socket, yard_files

from railsim.app.game import main
from railsim.app.zusi.framing import Reader, encoded, u16
from railsim.mod_runtime import load_mods

DRIVER = Path(__file__).with_name("remote_driver.py")


@pytest.fixture
def start(kept, tmp_path):
    return lambda *arguments, **options: kept(Program(*arguments, home=tmp_path, **options))


@pytest.fixture
def yard(write_mod):
    return write_mod(yard_files())


@pytest.mark.parametrize("seconds", [20, pytest.param(600, marks=pytest.mark.soak)])
def test_on_a_slow_and_lossy_line_a_client_drives_and_couples_and_nothing_jumps(
    start, kept, yard, tmp_path, seconds
):
    state = tmp_path / "state.save"
    run = ("--mods", yard, "--scenario", "m:yard")
    server = start("--dedicated", "127.0.0.1:0", *run, "--state", state, "--wait")
    relay = kept(Relay(server.address, round_trip=0.15, loss=0.05))
    driver = start(relay.address, yard, seconds, script=DRIVER)
    driver.says("coupled")
    latecomer = start(relay.address, yard, 0, script=DRIVER)
    assert driver.status(seconds + 240) == latecomer.status() == 0
    server.process.send_signal(signal.SIGTERM)
    assert server.status() == 0

    drove, watched = (json.loads(program.lines[-1]) for program in (driver, latecomer))
    print(drove, f"lost {relay.lost} of {relay.lost + relay.passed} packets")
    assert relay.lost > 0
    assert drove["round_trip_s"] >= 0.15
    assert drove["distance_m"] > (3000 if seconds == 600 else 0.5)
    assert 0 < drove["correction_p99_m"] < 0.10
    assert drove["snapshots"] == watched["snapshots"] == 0
    assert drove["largest_jump_m"] < 0.10
    saved = load_mods([yard]).load(state)
    assert drove["vehicles"] == watched["vehicles"] == len(saved.player.vehicles) == 3
    assert watched["step"] == saved.simulation.step_count
    assert watched["signalling"] == signalling(saved)


def test_a_client_with_a_desk_exits_1_when_its_server_is_killed(start):
    server = start("--dedicated", "127.0.0.1:0", "--wait")
    client = start("--connect", server.address, "--name", "Anna", "--zusi", 0)
    server.says("Anna has taken over RE 4711")
    with socket.create_connection(client.address) as desk:
        desk.sendall(encoded({1: {1: {1: u16(2)}}}))
        assert next(Reader().feed(desk.recv(4096))).below(2)
    server.process.kill()
    assert client.status() == 1
    assert "the connection was lost" in client.lines[-1]


@pytest.mark.soak
def test_killing_a_client_or_the_server_has_a_clear_outcome_and_the_run_resumes(start, yard):
    hosting = ("--dedicated", "127.0.0.1:0", "--mods", yard, "--scenario", "m:yard")
    server = start(*hosting, "--password", "Fahrt frei")
    joining = ("--connect", server.address, "--mods", yard, "--password", "Fahrt frei")
    anna = start(*joining, "--name", "Anna", "--train", "RB 2")
    server.says("Anna has taken over RB 2")
    anna.says(r"Server 127\.0\.0\.1:\d+ · RB 2 · \d+ ms · 0(\.\d)? cm")
    anna.process.kill()
    ben = start(*joining, "--name", "Ben")
    server.says("Ben has taken over Lz 1")
    server.says("Anna is gone: the connection was lost")
    server.process.send_signal(signal.SIGINT)
    assert (server.status(), ben.status()) == (0, 1)
    assert "the server was shut down" in ben.lines[-1]

    clock = server.says(r"Saved at (\S+)")[1]
    resumed = start(*hosting)
    resumed.says(f"Resuming at {clock}")
    assert resumed.says(r"fingerprint: (\S+)")[1] == server.says(r"fingerprint: (\S+)")[1]
    anna = start("--connect", resumed.address, "--mods", yard, "--name", "Anna")
    resumed.says("Anna has taken over RB 2")
    resumed.process.kill()
    assert anna.status() == 1
    assert "the connection was lost" in anna.lines[-1]


def test_connecting_to_a_port_where_nothing_answers_exits_1(kept, speak, capsys, monkeypatch):
    monkeypatch.setattr("railsim.app.client.connection.PATIENCE", 0.3)
    port = kept(udp_socket()).getsockname()[1]
    assert main(["--connect", f"127.0.0.1:{port}"]) == 1
    assert f"127.0.0.1:{port}: no server answers" in capsys.readouterr().err


def test_a_server_refuses_a_taken_port_and_a_damaged_save(kept, speak, capsys, tmp_path):
    taken = f"127.0.0.1:{kept(udp_socket()).getsockname()[1]}"
    state = tmp_path / "state.save"
    state.write_bytes(b"not a save")
    assert main(["--dedicated", taken, "--state", str(state)]) == 1
    assert f"{state}: it is not a railsim save or replay. Add --fresh" in capsys.readouterr().err
    assert main(["--dedicated", taken, "--state", str(state), "--fresh"]) == 1
    assert f"cannot listen on {taken}" in capsys.readouterr().err
    assert state.read_bytes() == b"not a save"


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--dedicated 70000", "is not an address"),
        ("--connect 27015", "is not an address"),
        ("--zusi desk", "is not an address"),
        ("--fresh", "--fresh needs --dedicated"),
        ("--name Anna", "--name needs --connect"),
        ("--dedicated 127.0.0.1:0 --frames 1", "--frames cannot go with --dedicated"),
        ("--dedicated 127.0.0.1:0 --max-players 0", "expected 1 to 128"),
    ],
)
def test_flags_that_do_not_fit_are_wrong_usage(speak, capsys, flags, complaint):
    with pytest.raises(SystemExit, match="2"):
        main(flags.split())
    assert complaint in capsys.readouterr().err
