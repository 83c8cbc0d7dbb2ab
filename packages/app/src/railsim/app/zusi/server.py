"""The TCP server that desks and displays connect to."""

import logging
import socket
import time
from collections.abc import Iterable
from typing import Final

from railsim.app.net.addresses import Address, listening_socket
from railsim.app.net.allowance import Allowance
from railsim.app.zusi import readings
from railsim.app.zusi.desk import Desk, control_events
from railsim.app.zusi.framing import FramingError, Node, Reader, Tree, encoded, f64, text, u8
from railsim.mod_runtime import Run

MOST_CLIENTS: Final = 16
#: Seconds between two looks at what has changed.
SENDING_INTERVAL: Final = 0.05
# Clients choose their features by it, so it is the release of Zusi whose ids are sent.
_ZUSI_RELEASE: Final = "3.5.0.0"
_CONNECTING, _HELLO, _ACK_HELLO = 1, 1, 2
_DESK, _NEEDED_DATA, _ACK_NEEDED_DATA, _INPUT = 2, 3, 4, 0x10A
_CAB, _OPERATION, _PROGRAMME = 0x0A, 0x0B, 0x0C
_PROTOCOL: Final = 2
_TIME_FOR_HELLO: Final = 10.0
_READ_AT_A_TIME, _LARGEST_BACKLOG = 16 * 1024, 256 * 1024
# A key's state lasts a tick, so keys that come faster than this would queue up without end.
_INPUT_RATE: Final = (500.0, 2000.0)

_log = logging.getLogger(__name__)


class _Client:
    def __init__(self, connection: socket.socket, address: Address) -> None:
        self.socket, self.address = connection, address
        self.reader, self.unsent = Reader(), bytearray()
        self.came, self.inputs = time.monotonic(), Allowance(*_INPUT_RATE)
        self.has_said_hello = False
        self.desk: Desk | None = None
        #: The ids that it wants, and what it was last sent of each, by the kind of data.
        self.wanted: dict[int, set[int]] = {}
        self.known: dict[tuple[int, int], bytes | Tree] = {}
        self.train: object = None

    def send(self, root: int, command: int, content: Tree) -> None:
        self.unsent += encoded({root: {command: content}})

    def news(self, kind: int, values: Tree, wanted: Iterable[int]) -> Tree:
        known = self.known
        changed = {
            key: values[key]
            for key in wanted
            if key in values and known.get((kind, key)) != values[key]
        }
        known |= {(kind, key): value for key, value in changed.items()}
        return changed


class ZusiServer:
    """Call `serve` often. It never blocks. Making one raises `InputError` if the port is taken."""

    def __init__(self, address: Address) -> None:
        self._socket = listening_socket(address, socket.SOCK_STREAM)
        self.address = Address(*self._socket.getsockname()[:2])
        self._clients: list[_Client] = []
        self._last_sending = 0.0

    def close(self) -> None:
        for client in self._clients[:]:
            self._drop(client)
        self._socket.close()

    def serve(self, run: Run | None) -> None:
        """Clients stay connected from one run to the next, and while there is none."""
        self._accept()
        now, values = time.monotonic(), None
        if run and self._clients and now - self._last_sending >= SENDING_INTERVAL:
            self._last_sending, values = now, readings.cab_values(run)
        for client in self._clients[:]:
            try:
                self._serve(client, run, values)
            except FramingError as error:
                _log.warning("the Zusi client at %s was dropped: %s", client.address, error)
                self._drop(client)
            except OSError:
                self._drop(client)

    def _accept(self) -> None:
        for _ in range(MOST_CLIENTS):
            try:
                connection, address = self._socket.accept()
            except OSError:
                return
            if len(self._clients) >= MOST_CLIENTS:
                connection.close()
                continue
            connection.setblocking(False)
            self._clients.append(_Client(connection, Address(*address[:2])))

    def _drop(self, client: _Client) -> None:
        self._clients.remove(client)
        client.socket.close()
        if client.desk:
            client.desk.let_go()

    def _serve(self, client: _Client, run: Run | None, values: Tree | None) -> None:
        if (client.desk and client.desk.run) is not run:
            # A replay must go on as it was recorded.
            client.desk = Desk(run) if run and not run.replay else None
        try:
            if not (data := client.socket.recv(_READ_AT_A_TIME)):
                raise ConnectionResetError
        except BlockingIOError:
            data = b""
        for message in client.reader.feed(data):
            self._take(client, message, run)
        if not client.has_said_hello and time.monotonic() - client.came > _TIME_FOR_HELLO:
            raise FramingError("it has not said hello")
        if run and values is not None and client.wanted:
            self._tell(client, run, values)
        self._flush(client)

    def _flush(self, client: _Client) -> None:
        try:
            del client.unsent[: client.socket.send(client.unsent) if client.unsent else 0]
        except BlockingIOError:
            if len(client.unsent) > _LARGEST_BACKLOG:
                raise FramingError("it does not read what it is sent") from None

    def _take(self, client: _Client, message: Node, run: Run | None) -> None:
        if message.id == _CONNECTING and (hello := message.below(_HELLO)):
            self._greet(client, hello[0], run)
        elif not client.has_said_hello:
            raise FramingError("its first message was not hello")
        elif message.id == _DESK:
            for needed in message.below(_NEEDED_DATA):
                self._subscribe(client, needed)
            for node in message.below(_INPUT):
                if not all(client.inputs.take() for _ in node.nodes):
                    raise FramingError("it sends too many inputs")
                if client.desk:
                    client.desk.take(node)

    def _greet(self, client: _Client, hello: Node, run: Run | None) -> None:
        client.has_said_hello = hello.number(1) == _PROTOCOL
        start = readings.days_since_1899(run.started) if run else 0.0
        result = u8(not client.has_said_hello)
        answer = {1: text(_ZUSI_RELEASE), 2: text("0"), 3: result, 4: f64(start)}
        client.send(_CONNECTING, _ACK_HELLO, answer)
        if not client.has_said_hello:
            self._flush(client)
            raise FramingError(f"it speaks protocol {hello.number(1)}, not {_PROTOCOL}")
        client.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _subscribe(self, client: _Client, needed: Node) -> None:
        """A later subscription replaces the earlier one, and all of it is sent afresh."""
        client.wanted = {node.id: set(node.numbers(1)) for node in needed.nodes}
        client.known, client.train = {}, None
        client.send(_DESK, _ACK_NEEDED_DATA, {1: u8(0)})

    def _tell(self, client: _Client, run: Run, values: Tree) -> None:
        wanted = client.wanted
        if cab := client.news(_CAB, values, wanted.get(_CAB, ())):
            client.send(_DESK, _CAB, cab)
        if ids := wanted.get(_PROGRAMME):
            programme = dict(client.news(_PROGRAMME, readings.programme_values(run), ids))
            if client.train is not run.player and readings.NEWLY_TAKEN_OVER in ids:
                client.train, programme[readings.NEWLY_TAKEN_OVER] = run.player, u8(1)
            if programme:
                client.send(_DESK, _PROGRAMME, programme)
        if _OPERATION in wanted:
            events = control_events(run.player)
            for event in client.news(_OPERATION, events, events).values():
                client.send(_DESK, _OPERATION, {1: event})
