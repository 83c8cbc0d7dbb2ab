"""Joining a server."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from railsim.app.client import Connection, RemoteRun, join
from railsim.app.game.menu.listing import ListPage, Row, heading
from railsim.app.game.menu.lobby import LobbyPage
from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.page import Press, QuestionPage
from railsim.app.net.addresses import Address, parse_address
from railsim.app.net.messages import LONGEST_NAME, LONGEST_PASSWORD
from railsim.app.net.trust import KnownServers
from railsim.i18n import translate
from railsim.schema import InputError
from railsim.world_render.window.events import Event, KeyEvent, TextEvent

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_LONGEST_ADDRESS = 260
_SHOWN_CHARACTERS = 32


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
