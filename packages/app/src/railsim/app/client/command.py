"""`railsim-app --connect`: joining as the flags say."""

import argparse
import time
from contextlib import suppress
from typing import Final

from railsim.app.client.coming import Coming, coming_services, train_of_service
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
        if isinstance(wanted := _wanted(run, arguments), Train):
            run.look_at(wanted)
    except InputError:
        connection.close()
        raise
    print(translate("server-fingerprint", fingerprint=connection.fingerprint), flush=True)
    return run


def ask_for_a_train(run: RemoteRun, arguments: argparse.Namespace, *, autopilot: bool) -> None:
    """The one that the flags name; any, if that is taken; the day's next, if none is free."""
    run.advance(0.0)  # to catch up with what has happened while the game loaded
    wanted, free = None, run.free_trains
    with suppress(InputError):  # it has been put away meanwhile
        wanted = _wanted(run, arguments)
    # The server is asked even so, since it knows whether a train is held by the player's ghost.
    if not isinstance(wanted, Coming):
        run.ask_for(wanted if wanted in free else None, autopilot=autopilot)
        wanted = None if free else next(iter(coming_services(run)), None)
    if wanted:
        run.wait_for(wanted, autopilot=autopilot)


def wait_for_the_train(run: RemoteRun) -> None:
    """Until the server has given one, or has had time to."""
    deadline = time.monotonic() + _PATIENCE_FOR_A_TRAIN
    while not (run.is_driving or run.awaited) and time.monotonic() < deadline:
        time.sleep(TICK / 2)
        run.advance(TICK / 2)


def _wanted(run: RemoteRun, arguments: argparse.Namespace) -> Train | Coming | None:
    """What the flags name. Raises `InputError` if the server's run has no such thing."""
    coming = coming_services(run)
    if arguments.train:
        named: dict[str, Train | Coming] = {each.service.number: each for each in reversed(coming)}
        named |= {train.number: train for train in run.simulation.trains if train.in_service}
        if arguments.train not in named:
            text = translate("net-no-such-train", train=arguments.train)
            raise InputError(text + suggestion(arguments.train, named))
        return named[arguments.train]
    if arguments.service is None:
        return None
    later = next((each for each in coming if each.place_in_the_day == arguments.service), None)
    if wanted := train_of_service(run, arguments.service) or later:
        return wanted
    raise InputError(translate("net-no-such-service", service=str(arguments.service)))
