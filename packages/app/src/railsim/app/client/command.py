"""`railsim-app --connect`: joining as the flags say."""

import argparse
import time
from typing import Final

from railsim.app.client.connection import Connection
from railsim.app.client.remote_run import RemoteRun, join
from railsim.app.net.trust import KnownServers
from railsim.content.diagnostics import suggestion
from railsim.i18n import translate
from railsim.mod_runtime import load_mods
from railsim.schema import InputError
from railsim.sim_core import TICK, Train

_PATIENCE_FOR_A_TRAIN: Final = 5.0


def join_as_told(arguments: argparse.Namespace) -> RemoteRun:
    """No train is taken yet, so that none runs unattended while the game loads."""
    known = KnownServers()
    if arguments.trust_anew:
        known.forget(arguments.connect)
    name = arguments.name or known.name
    connection = Connection(arguments.connect, name=name, password=arguments.password, known=known)
    try:
        run = join(connection, load_mods(arguments.mods))
        run.look_at(_wanted_train(run, arguments) or run.player)
    except InputError:
        connection.close()
        raise
    return run


def ask_for_a_train(run: RemoteRun, arguments: argparse.Namespace, *, autopilot: bool) -> None:
    """The one that the flags name if it is free, and otherwise any."""
    is_named = arguments.train or arguments.service is not None
    wanted = run.player if is_named and run.player in run.free_trains else None
    run.ask_for(wanted, autopilot=autopilot)


def wait_for_the_train(run: RemoteRun) -> None:
    """Until the server has given one, or has had time to."""
    deadline = time.monotonic() + _PATIENCE_FOR_A_TRAIN
    while not run.is_driving and time.monotonic() < deadline:
        time.sleep(TICK / 2)
        run.advance(TICK / 2)


def _wanted_train(run: RemoteRun, arguments: argparse.Namespace) -> Train | None:
    trains = {train.number: train for train in run.simulation.trains if train.in_service}
    if arguments.train and arguments.train not in trains:
        text = translate("net-no-such-train", train=arguments.train)
        raise InputError(text + suggestion(arguments.train, trains))
    turns = run.services.current if run.services else ()
    running = [turn.train for turn in turns if turn.service == arguments.service]
    if not arguments.train and running and running[0] is not None:
        return run.simulation.trains[running[0]]
    return trains[arguments.train] if arguments.train else None
