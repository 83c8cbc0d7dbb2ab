"""Joining a server, and its lobby."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from railsim.app.client import Connection, RemoteRun, join
from railsim.app.client.coming import Coming, coming_services, train_of_service
from railsim.app.game.menu.dispatch import train_name
from railsim.app.game.menu.listing import ListPage, Row, heading
from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.page import Press, QuestionPage
from railsim.app.net.addresses import Address, parse_address
from railsim.app.net.messages import LONGEST_NAME, LONGEST_PASSWORD
from railsim.app.net.trust import KnownServers
from railsim.i18n import translate
from railsim.schema import InputError
from railsim.sim_core import KMH, Train
from railsim.world_render.window.events import Event, KeyEvent, TextEvent

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_LONGEST_ADDRESS = 260
_SHOWN_CHARACTERS = 32
_LOBBY_REFRESH = 0.5
_COMING_SHOWN = 6
#: Metres of scenery that are built before a train is asked for. The rest comes while driving.
_FIRST_SIGHT = 600.0


def start_joining(
    shell: "Shell", address: Address, name: str, password: str, *, is_returning: bool = False
) -> None:
    """Behind the loading screen. Then comes the lobby; one who returns gets the train back."""

    def connect() -> RemoteRun:
        mods = shell.mods
        return join(Connection(address, name=name, password=password), mods)

    def arrive() -> None:
        if is_returning and shell.remote:
            shell.remote.ask_for(None)
        else:
            shell.open(LobbyPage(shell))

    shell.start(str(address), connect, ready=arrive)


@dataclass
class _Field:
    """`join-<key>` is its label, and `join-<key>-help` explains it."""

    key: str
    text: str
    longest: int
    is_secret: bool = False

    def shown(self, *, has_the_caret: bool) -> str:
        text = "•" * len(self.text) if self.is_secret else self.text
        text = text if len(text) <= _SHOWN_CHARACTERS else f"…{text[-_SHOWN_CHARACTERS:]}"
        return f"{text}|" if has_the_caret else text


class JoinPage(ListPage):
    """The first rows are typed into. After a `lost` connection they are filled in as it was."""

    def __init__(
        self, shell: "Shell", lost: Connection | None = None, *, was_driving: bool = False
    ) -> None:
        super().__init__(shell)
        self._known = KnownServers()
        self._returns_to = lost.address if lost and was_driving else None
        self._fields = self._address, self._name, self._password = (
            _Field("address", next(iter(self._known.listed()), ""), _LONGEST_ADDRESS),
            _Field("name", self._known.name, LONGEST_NAME),
            _Field("password", "", LONGEST_PASSWORD, is_secret=True),
        )
        if lost:
            self._address.text, self._name.text = str(lost.address), lost.name
            self._password.text = lost.password
        self._servers = self._known.listed()
        self._caret_at = 0

    def refresh(self) -> None:
        """Even a refused visit pins a fingerprint, which the player may want to compare."""
        with suppress(InputError):  # joining says what is wrong with the file
            self._servers = self._known.listed()
        super().refresh()

    def title(self) -> str:
        return translate("verb-multiplayer")

    def make_rows(self) -> list[Row]:
        self._caret_at = self.selected
        rows = [
            Row(
                translate(f"join-{field.key}"),
                (field.shown(has_the_caret=number == self.selected),),
                detail=partial(_field_detail, field),
            )
            for number, field in enumerate(self._fields)
        ]
        about = Detail(translate("join-go"), paragraphs=[translate("join-about")])
        rows.append(Row(about.title, confirm=self.join, detail=lambda: about))
        rows += [heading(translate("join-known"))] * bool(self._servers)
        return rows + [
            Row(
                address,
                confirm=partial(self.join, address),
                erase=partial(self._ask_to_forget, address),
                detail=partial(_server_detail, address, fingerprint),
            )
            for address, fingerprint in self._servers.items()
        ]

    def hints(self) -> dict[Press, str]:
        return super().hints() | ({Press.Confirm: translate("join-go")} if self._field else {})

    @property
    def _field(self) -> _Field | None:
        return self._fields[self.selected] if self.selected < len(self._fields) else None

    def handle(self, event: Event) -> bool:
        field = self._field
        match event:
            case TextEvent(text) if field:
                field.text = (field.text + "".join(filter(str.isprintable, text)))[: field.longest]
            case KeyEvent("Backspace" | "Delete" as key, True) if field:
                field.text = field.text[:-1] if key == "Backspace" else ""
            case KeyEvent("Enter" | "NumpadEnter", True, False) if field:
                self.join()
            case KeyEvent("Tab", True):
                self.press(Press.Down)
            case _:
                is_taken = super().handle(event)
                if self.selected == self._caret_at:
                    return is_taken
        self.refresh()
        return True

    def press(self, press: Press) -> bool:
        """A click on a field only puts the caret there."""
        return (press == Press.Confirm and self._field is not None) or super().press(press)

    def join(self, known: str = "") -> None:
        self._address.text = known or self._address.text
        address = parse_address(self._address.text)
        name, password = self._name.text, self._password.text
        start_joining(self.shell, address, name, password, is_returning=address == self._returns_to)

    def _ask_to_forget(self, address: str) -> None:
        def forget() -> None:
            self._known.forget(parse_address(address))
            self.refresh()

        text, verb = translate("join-forget-text"), translate("join-forget")
        self.shell.open(QuestionPage(self.shell, address[:40], text, verb, forget))


def _field_detail(field: _Field) -> Detail:
    label, explanation = translate(f"join-{field.key}"), translate(f"join-{field.key}-help")
    return Detail(label, paragraphs=[explanation, translate("join-typing")])


def _server_detail(address: str, fingerprint: str) -> Detail:
    return Detail(address, fingerprint, [translate("join-pinned")])


class LobbyPage(ListPage):
    """The server's trains, and who drives them. The run goes on behind it."""

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        assert shell.remote
        self._run, self._age = shell.remote, 0.0
        #: What each row stands for: a train, or a service by its place in the day.
        self._subjects: list[Train | int | None] = []
        self._chosen: Train | None = None
        self._has_said_so = False
        self._highlight(self._run.player)

    def title(self) -> str:
        return translate("lobby-title", address=str(self._run.connection.address))

    def update(self, seconds: float) -> None:
        """The highlight stays on its train while others come and go."""
        self._age += seconds
        if self._chosen and self._has_said_so:
            self._board(self._chosen)
        elif self._age >= _LOBBY_REFRESH and self.rows:
            self._age, subject = 0.0, self._subjects[self.selected]
            if isinstance(subject, int):
                subject = train_of_service(self._run, subject) or subject
            self.refresh()
            self._highlight(subject)
        self._has_said_so = self._chosen is not None

    def _highlight(self, subject: Train | int | None) -> None:
        """`None` is the last row, which is for watching."""
        if self.rows and subject is None:
            self.selected = len(self.rows) - 1
        elif subject in self._subjects:
            self.selected = self._subjects.index(subject)

    def make_rows(self) -> list[Row]:
        run, rows = self._run, list[tuple[Train | int | None, Row]]()
        taken = [train for train in run.simulation.trains if run.driver_of(train)]
        columns = translate("lobby-bound-for"), translate("lobby-driver")
        free, coming = run.free_trains, coming_services(run)[:_COMING_SHOWN]
        rows += [(None, heading(translate("net-refused", reason="NoneFree")))] * (not free)
        for label, trains in (("lobby-free", free), ("lobby-taken", taken)):
            rows += [(None, heading(translate(label), *columns))] * bool(trains)
            rows += [(train, self._row(train)) for train in trains]
        later = heading(translate("lobby-coming"), columns[0], translate("lobby-from"))
        rows += [(None, later)] * bool(coming)
        rows += [(each.place_in_the_day, self._row_of_a_service(each)) for each in coming]
        watching = Detail(translate("lobby-watch"), paragraphs=[translate("lobby-watch-help")])
        rows.append((None, Row(watching.title, confirm=self._watch, detail=lambda: watching)))
        self._subjects = [subject for subject, _ in rows]
        return [row for _, row in rows]

    def _row(self, train: Train) -> Row:
        run, timetable = self._run, self._run.timetables.get(train.index)
        driver = run.driver_of(train)
        machine = translate("lobby-ai" if run.drivers.is_driving(train) else "lobby-nobody")
        return Row(
            train_name(train),
            (timetable.stops[-1].name if timetable and timetable.stops else "–", driver or machine),
            confirm=None if driver else partial(self._take, train),
            detail=partial(self._detail, train),
            is_faint=driver is not None,
        )

    def _row_of_a_service(self, coming: Coming) -> Row:
        service = coming.service
        way = " – ".join(stop.name for stop in service.stops)
        about = Detail(service.number, paragraphs=[way, translate("lobby-coming-help")])
        values = service.stops[-1].name, f"{coming.due:%H:%M}"
        return Row(service.number, values, partial(self._await, coming), detail=lambda: about)

    def _detail(self, train: Train) -> Detail:
        if not train.vehicles:
            return Detail(train.number)
        log = self._run.scoring.logs.get(train.index)
        stops = log.timetable.stops[log.next_stop :] if log else ()
        facts = [
            (translate("lobby-speed"), translate("kmh", value=round(abs(train.speed) / KMH))),
            (translate("lobby-vehicles"), str(len(train.vehicles))),
            (translate("lobby-length"), translate("metres", value=round(train.length))),
            *((translate("lobby-next-stop"), stop.name) for stop in stops[:1]),
        ]
        way = " – ".join(stop.name for stop in stops)
        return Detail(train_name(train), train.cab_vehicle.spec.name, [way], facts)

    def _await(self, coming: Coming) -> None:
        self._run.wait_for(coming)
        self.shell.resume()

    def _take(self, train: Train) -> None:
        """The AI drives on while the scenery is built, so that nobody takes over blind.

        One who has a train cannot leave it unattended for so long, and changes at once.
        """
        if self._run.is_driving:
            self._ask_for(train)
        else:
            self._run.look_at(train)
            self._chosen = train
            self.shell.tell(translate("loading-scenery"))

    def _board(self, train: Train) -> None:
        assert self.shell.game
        world, self._chosen = self.shell.game.world, None
        world.load_around(world.site.frame_at(train.front)[:3, 3], _FIRST_SIGHT)
        self._ask_for(train)

    def _ask_for(self, train: Train) -> None:
        if refusal := self._run.take_over(train):
            self.shell.tell(refusal)
        else:
            self.shell.resume()

    def _watch(self) -> None:
        self._run.awaited = None
        if self._run.is_driving:
            self._run.leave_train()
        self.shell.resume()
