"""The lobby of a server."""

from functools import partial
from typing import TYPE_CHECKING

from railsim.app.client.coming import Coming, coming_services, train_of_service
from railsim.app.game.menu.dispatch import train_name
from railsim.app.game.menu.listing import ListPage, Row, heading
from railsim.app.game.menu.look import Detail
from railsim.i18n import translate
from railsim.sim_core import KMH, Train

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_LOBBY_REFRESH = 0.5
_COMING_SHOWN = 6
#: Metres of scenery that are built before a train is asked for. The rest comes while driving.
_FIRST_SIGHT = 600.0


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
