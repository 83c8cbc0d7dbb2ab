"""The line to a server. A thread keeps it alive while the game loads or draws."""

import select
import socket
import ssl
import threading
import time
from collections import deque
from typing import Final

from aioquic.quic.connection import QuicConnection

from railsim.app.net.addresses import Address, resolve
from railsim.app.net.channel import (
    LARGEST_PACKET,
    SILENCE,
    Channel,
    ChannelClosedError,
    configuration,
    printable,
)
from railsim.app.net.messages import (
    LONGEST_NAME,
    LONGEST_PASSWORD,
    PROTOCOL,
    RELEASE,
    Batch,
    Ending,
    Frame,
    Goodbye,
    Hello,
    Message,
    Moment,
    Ping,
    Refusal,
    ServerMessage,
)
from railsim.app.net.trust import KnownServers, fingerprint
from railsim.i18n import translate
from railsim.schema import InputError

#: Seconds that a server has to answer at all, and to send its run.
PATIENCE: Final = 4.0
_PATIENCE_FOR_THE_RUN: Final = 120.0
_PING_INTERVAL: Final = 0.25
_LONGEST_WAIT: Final = 0.05
_LARGEST_MESSAGE: Final = 32 * 2**20
# About a quarter of an hour in which the program has not looked.
_MOST_UNREAD: Final = 20_000

Mail = Moment | Batch | Refusal | Frame


class DisconnectedError(InputError):
    """The connection to a server could not be made, or is over. The text says why."""

    def __init__(self, text: str, reason: Ending = Ending.Left) -> None:
        super().__init__(text)
        self.reason = reason


class Connection:
    """Making one returns once the server has sent its run, as `welcome`. Raises `InputError`."""

    def __init__(
        self,
        address: Address,
        *,
        name: str = "",
        password: str = "",
        known: KnownServers | None = None,
    ) -> None:
        if len(password) > LONGEST_PASSWORD:
            raise InputError(translate("net-long-password", most=LONGEST_PASSWORD))
        self.address, self.name, self.password = address, printable(name, LONGEST_NAME), password
        self.round_trip: float | None = None
        """In seconds, smoothed."""
        self.fingerprint = ""
        self._known = known or KnownServers()
        self._mail: deque[Mail] = deque()
        self._error: InputError | None = None
        self._welcome: Moment | None = None
        self._lock, self._settled = threading.Lock(), threading.Event()

        family, place = resolve(address, socket.SOCK_DGRAM)
        settings = configuration(is_client=True)
        # No authority vouches for a server. TLS still proves that it holds the pinned key.
        settings.verify_mode = ssl.CERT_NONE
        self.channel = Channel(
            QuicConnection(configuration=settings),
            on_stream=ServerMessage,
            as_datagram=Frame | Ping,
            largest=_LARGEST_MESSAGE,
        )
        self._socket = socket.socket(family, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._began = self._heard = self._pinged = time.monotonic()
        self.channel.quic.connect(place, self._began)
        self.channel.flush(self._socket, self._began)
        self._thread = threading.Thread(target=self._keep_alive, name="network", daemon=True)
        self._thread.start()
        self._settled.wait()
        if self._welcome is None:
            self._thread.join()
            raise self._error or self._ended(Ending.BadMessage)
        self.welcome: Moment = self._welcome

    @property
    def silence(self) -> float:
        """Seconds since the server was last heard."""
        return time.monotonic() - self._heard

    def send(self, *messages: Message) -> None:
        """On the stream. Once the connection is over it does nothing."""
        with self._lock:
            if not self._error:
                for message in messages:
                    self.channel.send(message)
                self.channel.flush(self._socket, time.monotonic())

    def mail(self) -> list[Mail]:
        """What has arrived since the last call. Raises `DisconnectedError`."""
        if self._error:
            raise self._error
        return [self._mail.popleft() for _ in range(len(self._mail))]

    def close(self) -> None:
        with self._lock:
            self._end(self._ended(Ending.Left))
        self._thread.join()

    def _ended(self, reason: Ending, detail: str = "") -> DisconnectedError:
        why = translate(f"net-end-{reason.name}", release=printable(detail, 64))
        return DisconnectedError(f"{self.address}: {why}", reason)

    def _end(self, error: InputError) -> None:
        if not self._error:
            self._error = error
            reason = error.reason if isinstance(error, DisconnectedError) else Ending.Left
            self.channel.close(reason, self._socket, time.monotonic())

    def _keep_alive(self) -> None:
        try:
            while not self._error:
                select.select([self._socket], [], [], _LONGEST_WAIT)
                with self._lock:
                    try:
                        if not self._error:
                            self._pump()
                    except ChannelClosedError as error:
                        self._end(self._ended(error.reason, error.detail))
                    except InputError as error:
                        self._end(error)
        finally:
            with self._lock:
                self._end(self._ended(Ending.BadMessage))
                self._socket.close()
            self._settled.set()

    def _pump(self) -> None:
        channel = self.channel
        while True:
            try:
                packet, sender = self._socket.recvfrom(LARGEST_PACKET)
            except OSError:
                break
            channel.take_packet(packet, sender, time.monotonic())
            for message in channel.messages():
                self._take(message)
        now = time.monotonic()
        if channel.is_secured and not self.fingerprint:
            self._say_hello()
        if not channel.is_secured and now - self._began > PATIENCE:
            raise ChannelClosedError(Ending.NoAnswer)
        if now - self._heard > SILENCE:
            raise ChannelClosedError(Ending.Silence)
        is_overdue = self._welcome is None and now - self._began > _PATIENCE_FOR_THE_RUN
        if is_overdue or len(self._mail) > _MOST_UNREAD:
            raise ChannelClosedError(Ending.TooSlow)
        if self.fingerprint and now - self._pinged >= _PING_INTERVAL:
            self._pinged = now
            channel.send_datagram(Ping(now))
        channel.flush(self._socket, now)

    def _say_hello(self) -> None:
        """The password is not sent unless the certificate is the one that was pinned."""
        if (certificate := self.channel.peer_certificate) is None:
            raise ChannelClosedError(Ending.BadMessage)
        self.fingerprint, self._heard = fingerprint(certificate), time.monotonic()
        token = self._known.admit(self.address, self.fingerprint, self.name)
        password = self.password.encode(errors="replace").decode()
        self.channel.send(Hello(PROTOCOL, RELEASE, self.name, password, token))

    def _take(self, message: ServerMessage | Frame | Ping) -> None:
        self._heard = now = time.monotonic()
        if isinstance(message, Goodbye):
            raise ChannelClosedError(message.reason, message.detail)
        if not self.fingerprint:
            raise ChannelClosedError(Ending.BadMessage)
        if isinstance(message, Ping):
            if 0 <= (took := now - message.sent) < SILENCE:
                before = took if self.round_trip is None else self.round_trip
                self.round_trip = before + (took - before) / 8
        elif isinstance(message, Moment) and self._welcome is None:
            self._welcome = message
            self._settled.set()
        else:
            self._mail.append(message)
