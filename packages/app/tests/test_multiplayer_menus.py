"""Joining, the lobby and a shared run, as a player meets them."""

from contextlib import closing
from datetime import time

import pytest
from onlooker import Player
from switchboard import Session, be_patient, yard_files

from railsim.app.game.compiling import load_kernels
from railsim.app.game.menu.loading import LoadingPage
from railsim.app.net.messages import Ending
from railsim.i18n import LANGUAGES, message_ids
from railsim.mod_runtime import load_mods
from railsim.sim_core import TICK, Input
from railsim.track_model import TrackPosition
from railsim.world_render import Display
from railsim.world_render.window.events import TextEvent


@pytest.fixture(scope="module")
def display(open_gl):
    load_kernels()
    with closing(Display((1280, 720))) as display:
        yield display


@pytest.fixture
def table(display, tmp_path, monkeypatch, speak, write_mod):
    """A server with a password, and a player on the title page."""
    be_patient(monkeypatch)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    folder = write_mod(yard_files())
    session = Session(load_mods([folder]).start("m:yard"), tmp_path, password="Hp 1")
    player = Player(display, tmp_path, monkeypatch, [folder])
    with closing(session), closing(player.shell):
        yield session, player


def wait(session, player, holds):
    session.until(lambda: player.shell.advance(TICK) or holds())


def finish_loading(session, player):
    pages = player.shell.pages
    wait(session, player, lambda: not any(isinstance(page, LoadingPage) for page in pages))


def fill_in_and_join(session, player, password):
    player.click("Multiplayer")
    for text in (f"{session.address}x", "Anna", password):
        player.shell.handle(TextEvent(text))
        player.tap(*["Backspace"] * text.endswith("x"), "Tab")
    assert {str(session.address), "Anna", "••••"} <= set(player.sees())
    player.click("Join")
    finish_loading(session, player)


def test_a_wrong_password_is_said_and_leaves_the_form_as_it_was(table):
    session, player = table
    fill_in_and_join(session, player, "Hp 0")
    assert any("the password is wrong" in text for text in player.sees())
    player.tap("Enter")
    assert {"Anna", "Servers you have been on"} <= set(player.sees())


def test_from_the_menu_through_the_lobby_to_the_desk_and_back_after_a_loss(table):
    session, player = table
    session.drive("Ben", 0, password="Hp 1")
    fill_in_and_join(session, player, "Hp 1")
    assert {"Free trains", "RB 2", "Musterstadt", "AI", "Lz 1", "Ben"} <= set(player.sees())
    player.click("RB 2")
    wait(session, player, lambda: player.run.is_driving and player.run.status.round_trip)
    seen = player.sees()
    assert {"Server", str(session.address)} <= set(seen)
    assert any(text.startswith("RB 2 · ") and text.endswith(" cm") for text in seen)

    # Two quick presses make two notches, though the server has answered neither.
    player.tap("KeyW", "KeyW")
    wished = player.run.player.cab.throttle
    wait(session, player, lambda: session.run.simulation.trains[2].cab.throttle == wished)
    assert wished >= 0.19

    player.tap("Escape")
    assert {"The run goes on", "Trains and players"} <= set(player.sees())
    assert "Save" not in player.sees()
    then = player.run.simulation.time
    wait(session, player, lambda: player.run.simulation.time > then + 1)
    assert player.shell.game.rewind(30) == player.shell.game.set_rate(4)
    assert player.shell.game.rate == 1

    peer = [*session.server.crew.players][-1]
    session.server.listener.dismiss(peer, Ending.TooSlow)
    wait(session, player, lambda: player.shell.game is None)
    # The first try fails, and the second needs no typing.
    session.server._max_players = 1
    player.click("Reconnect")
    finish_loading(session, player)
    assert any("the server is full" in text for text in player.sees())
    session.server._max_players = 2
    player.tap("Enter", "Enter")
    finish_loading(session, player)
    wait(session, player, lambda: player.run.is_driving)
    assert player.run.player.number == "RB 2"

    player.tap("Escape")
    player.click("Back to the main menu")
    wait(session, player, lambda: session.run.staff.taken == [0])
    player.click("Multiplayer")
    assert "Servers you have been on" in player.sees()


def test_a_player_whose_train_is_coupled_onto_anothers_is_told_and_can_look_around(table):
    session, player = table
    loco, _, regional = session.run.simulation.trains
    session.run.staff.end(regional)
    session.run.simulation.relocate(regional, TrackPosition(0, loco.rear.s - 0.3))
    ben = session.drive("Ben", loco.index, password="Hp 1")
    game = player.shell.play(session.drive("Anna", regional.index, password="Hp 1"))
    session.clients.remove(game.run)
    ben.player.set_control(Input.Couple, 1.0)
    wait(session, player, lambda: not game.run.is_driving and len(ben.player.vehicles) == 5)
    game.compose(wait=False)
    assert "RB 2 is out of service." in player.sees()
    player.tap("KeyW", "Escape")
    player.click("Trains and players")
    assert {"Ben", "Only watch"} <= set(player.sees())


def test_an_empty_lobby_says_what_is_to_come_and_a_service_can_be_waited_for(table, kept, tmp_path):
    _, player = table
    run = load_mods([]).start(day="builtin:musterbahn", time=time(3), autopilot=False)
    session = kept(Session(run, tmp_path))
    player.shell.play(session.join())
    first = min(run.services.day.services, key=lambda service: (service.departure - 10800) % 86400)
    player.tap("Escape")
    player.click("Trains and players")
    assert {"No train is free at the moment.", "Still to come"} <= set(player.sees())
    player.click(first.number)
    assert any(text.startswith(f"{first.number} from ") for text in player.sees())


def test_single_player_opens_no_socket(display, tmp_path, monkeypatch):
    monkeypatch.setattr("socket.socket.__init__", lambda *_, **__: pytest.fail("a socket"))
    player = Player(display, tmp_path, monkeypatch)
    with closing(player.shell):
        player.start()
        player.shell.advance(1.0)
        assert "Server" not in player.sees()


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_ending_has_its_words(code):
    assert {f"net-end-{ending.name}" for ending in Ending} <= message_ids(code)
