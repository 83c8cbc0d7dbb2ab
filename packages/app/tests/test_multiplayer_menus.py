"""Joining, the lobby and a shared run, as a player meets them."""

from contextlib import closing

import pytest
from onlooker import Player
from switchboard import Session, yard_files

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
    assert "Anna" in player.sees()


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
    player.click("Reconnect")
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
