"""A server's run as one player has it: a `Run` whose commands are wishes to the server."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from railsim.app.client.coming import Coming, train_of_service
from railsim.app.client.connection import Connection, DisconnectedError
from railsim.app.client.replica import Replica
from railsim.app.net import tracking
from railsim.app.net.channel import printable
from railsim.app.net.messages import (
    LONGEST_NAME,
    Autopilot,
    Board,
    Ending,
    Leave,
    Refusal,
    TakeOver,
    Weather,
    Wish,
)
from railsim.app.net.orders import free_trains, obstacle_to_boarding
from railsim.i18n import translate, translate_into
from railsim.mod_runtime import Mods, Run
from railsim.mod_runtime.notices import notice
from railsim.mod_runtime.saves.files import ContentChangedError, run_from
from railsim.schema import InputError
from railsim.sim_core import Input, Simulation, Train
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.operations import Outcome, WeatherPreset
from railsim.sim_core.operations.scoring import SideScoring
from railsim.sim_core.shunter import ShuntResult

# Seconds of silence from which the player is told.
_WORRYING = 1.0


class ServerStatus(NamedTuple):
    """`round_trip` is in seconds, and `correction` the metres by which the train is still off."""

    address: str
    is_answering: bool
    train: str
    round_trip: float | None
    correction: float

    def __str__(self) -> str:
        return f"{translate('net-server')} {self.address} · {self.figures}"

    @property
    def figures(self) -> str:
        train = self.train or translate("net-no-train")
        if not self.is_answering or self.round_trip is None:
            return f"{train} · {translate('net-no-answer')}"
        ms, cm = round(1000 * self.round_trip), round(100 * self.correction, 1)
        return f"{train} · {translate('net-figures', ms=ms, cm=cm)}"


def join(connection: Connection, mods: Mods) -> "RemoteRun":
    """The run of a server, with no train taken yet. On `InputError` the connection is closed."""
    address, welcome = str(connection.address), connection.welcome
    try:
        shared = run_from(mods, welcome.save)
        stock = tracking.stock_of(shared)
        if other := [key for key in welcome.stock if stock.get(key) != welcome.stock[key]]:
            raise ContentChangedError(
                other[0], {key.partition(":")[0]: f"the vehicle `{key}`" for key in other}
            )
        if welcome.train >= len(shared.simulation.trains):
            raise InputError(translate("net-end-BadMessage"))
        return RemoteRun(shared, connection)
    except InputError as error:
        connection.close()
        if isinstance(error, ContentChangedError) and error.parts:
            parts = "; ".join(f"`{mod}` ({part})" for mod, part in sorted(error.parts.items()))
            text = translate("net-other-content", address=address, mods=printable(parts, 600))
        else:
            text = translate("net-cannot-join", address=address, cause=printable(str(error), 600))
        raise InputError(text) from None


class RemoteRun(Run):
    """Made by `join`. `advance` follows the server's clock, and raises `DisconnectedError`.

    `take_over`, `leave_train`, `autopilot`, `set_weather` and the levers take effect a moment
    later, if the server agrees. A dispatcher's commands, saving and rewinding are refused.
    """

    def __init__(self, shared: Run, connection: Connection) -> None:
        simulation, self.connection = shared.simulation, connection
        parts = {field.name: getattr(shared, field.name) for field in dataclasses.fields(Run)}
        train = simulation.trains[connection.welcome.train]
        parts["scoring"] = SideScoring(simulation, shared.scoring, train)
        super().__init__(**parts)
        self.replica = Replica(shared, connection, self._notice_the_crew, self._notice_a_refusal)
        self.awaited: Coming | None = None
        """The service whose train will be asked for when it appears."""
        self._asked_for: Train | None = None
        self._wants_the_autopilot = False
        simulation.controllers += [self.scoring, _Shunter(self, shared)]
        simulation.lever_relay = self._move_lever

    def close(self) -> None:
        """Leave the server. The AI takes the train on."""
        self.connection.close()

    def advance(self, seconds: float) -> None:
        try:
            self.replica.advance(seconds)
        except DisconnectedError:
            raise
        except (InputError, ValueError) as error:
            self.close()
            address, cause = str(self.connection.address), printable(str(error), 600)
            text = translate("net-cannot-join", address=address, cause=cause)
            raise DisconnectedError(text, Ending.BadMessage) from None
        if self.awaited and (train := train_of_service(self, self.awaited.place_in_the_day)):
            self.ask_for(train, autopilot=self._wants_the_autopilot)

    @property
    def status(self) -> ServerStatus:
        connection, train = self.connection, self.player
        return ServerStatus(
            str(connection.address),
            connection.silence < _WORRYING,
            train.label if self.is_driving else self._awaited_in_words(),
            connection.round_trip,
            abs(self.replica.gaps.get(train.index, 0.0)),
        )

    def _awaited_in_words(self) -> str:
        if not (coming := self.awaited):
            return ""
        return translate("net-from", train=coming.service.number, clock=f"{coming.due:%H:%M}")

    @property
    def free_trains(self) -> list[Train]:
        return free_trains(self)

    def driver_of(self, train: Train) -> str | None:
        """The name of the player who has it."""
        board = self.replica.crew.get(train.index)
        return printable(board.name, LONGEST_NAME) if board else None

    def look_at(self, train: Train) -> None:
        """Make it `player` without taking it. One who drives looks at no other."""
        if not self.is_driving:
            self.scoring.player = train

    def ask_for(self, train: Train | None, *, autopilot: bool = False) -> None:
        """`None` is the train that the player had last; else the run's own, or the first free."""
        self._asked_for, self._wants_the_autopilot, self.awaited = train, autopilot, None
        self._wish(TakeOver(train.index if train else None))

    def wait_for(self, coming: Coming, *, autopilot: bool = False) -> None:
        """It reserves nothing: of two who wait for one service, the server grants it to one."""
        self.awaited, self._wants_the_autopilot = coming, autopilot
        self._tell(notice("net-awaited", train=coming.service.number, clock=f"{coming.due:%H:%M}"))

    def take_over(self, train: Train, *, at_desk: bool = True) -> str | None:
        if self.is_driving and train is self.player:
            self.autopilot = False
            return None
        if reason := obstacle_to_boarding(self, train) if at_desk else "NotAtTheDesk":
            return self._tell(notice("notice-refused", reason=reason, train=train.label))
        self.ask_for(train)
        return None

    def leave_train(self) -> str | None:
        if not self.is_driving:
            return self._tell(notice("notice-refused", reason="NotDriving", train=""))
        self._wish(Leave())
        return None

    def _hand_over(self, engaged: bool) -> None:
        self._wish(Autopilot(self.player.index, engaged))

    def set_weather(self, preset: WeatherPreset) -> str | None:
        self._wish(Weather(WeatherPreset(preset)))
        return None

    def _leave_it_to_the_server(self, *_: Any, **__: Any) -> Any:
        return translate_into(self.language, "net-server-decides")

    set_route = cancel_route = resume_routing = throw_switch = _leave_it_to_the_server
    hold_train = set_clock = set_guest = set_guests_autopilot = _leave_it_to_the_server

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise InputError(self._leave_it_to_the_server())

    save = save_replay = rewind = finish = _refuse

    def _outcome_of_the_day(self) -> Outcome | None:
        """A server's day goes on into the next, so only the player's own service ends."""
        return super()._outcome_of_the_day() if self.is_driving else None

    def _wish(self, wish: Wish) -> None:
        self.replica.levers.send()
        self.connection.send(wish)

    def _move_lever(self, train: Train, control: Input, position: float) -> None:
        if train is self._asked_for or (self.is_driving and train is self.player):
            self.replica.levers.move(train, control, position)

    def _tell(self, text: str) -> str:
        self.runner.post(text)
        return self.worded(text)

    def _notice_the_crew(self, boarded: Board | None) -> None:
        trains, number = self.simulation.trains, self.connection.welcome.player
        crew = self.replica.crew.values()
        own = next((trains[board.train] for board in crew if board.player == number), None)
        if boarded and boarded.player != number:
            train = trains[boarded.train]
            self._tell(notice("net-boarded", name=self.driver_of(train) or "", train=train.label))
        if own is (self.player if self.is_driving else None):
            return
        if own:
            self._asked_for = self.awaited = None
            if self._wants_the_autopilot:
                self._wish(Autopilot(own.index, engaged=True))
            self._tell(notice("notice-taken-over", train=own.label))
        elif self.player.in_service:
            message = "notice-handed-over" if self.autopilot else "notice-secured"
            self._tell(notice(message, train=self.player.label))
        else:
            self._tell(notice("notice-refused", reason="OutOfService", train=self.player.label))
        self.scoring.score(own)

    def _notice_a_refusal(self, refusal: Refusal) -> None:
        trains, self._asked_for = self.simulation.trains, None
        if refusal.train is not None and refusal.train < len(trains):
            train = trains[refusal.train].label
            self._tell(notice("notice-refused", reason=refusal.reason, train=train))
        else:
            self._tell(notice("net-refused", reason=refusal.reason))


class _Shunter:
    """A controller that tells the shunter's answers, as `Staff` does for the run's own train."""

    def __init__(self, own: Run, shared: Run) -> None:
        self._own, self._shared = own, shared

    def tick(self, simulation: Simulation, events: Sequence[Event]) -> None:
        run = self._own
        for event in events if run.player is not self._shared.player else ():
            if event.kind == EventKind.ShuntAnswer and event.train == run.player.index:
                run.runner.post(notice("notice-shunter", answer=ShuntResult(event.subject).name))

    def snapshot(self) -> None:
        """It remembers nothing."""

    def restore(self, data: None) -> None:
        """It remembers nothing."""
