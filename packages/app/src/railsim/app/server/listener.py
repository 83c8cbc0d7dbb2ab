"""The server's socket: it sorts packets to connections, and keeps each within bounds."""

import select
import socket
import time
from collections.abc import Callable
from typing import Any, Final

from aioquic.buffer import Buffer  # type: ignore[attr-defined]
from aioquic.quic.connection import QuicConnection
from aioquic.quic.packet import QuicPacketType, pull_quic_header

from railsim.app.net.addresses import Address, listening_socket
from railsim.app.net.allowance import Allowance
from railsim.app.net.channel import (
    LARGEST_PACKET,
    SILENCE,
    Channel,
    ChannelClosedError,
    configuration,
)
from railsim.app.net.messages import ClientMessage, Ending, Goodbye, Ping
from railsim.app.net.trust import Identity

LARGEST_MESSAGE: Final = 1024
#: A second, and in one burst. Three axes of a pad make about 60 a second.
MESSAGE_RATE: Final = (200.0, 1000.0)
_PACKET_RATE: Final = (1000.0, 5000.0)
_HANDSHAKE_RATE: Final = (20.0, 64.0)
#: Connections that have not said hello yet, or are being sent away.
_MOST_STRANGERS, _MOST_STRANGERS_OF_A_HOST = 64, 16
_LARGEST_BACKLOG: Final = 32 * 2**20
_PACKETS_AT_A_TIME: Final = 256
_SMALLEST_FIRST_PACKET: Final = 1200
# Seconds for which a goodbye is sent again if it gets lost.
_LINGERING: Final = 3.0


class Peer:
    """One connection. Once it has an `ending`, nothing that it says counts."""

    def __init__(self, quic: QuicConnection, sender: Any, first_id: bytes) -> None:
        self.channel = Channel(
            quic, on_stream=ClientMessage, as_datagram=Ping, largest=LARGEST_MESSAGE
        )
        self.address, self.first_id = Address(*sender[:2]), first_id
        self.ids: list[bytes] = []
        self.is_admitted = False
        self.ending: Ending | None = None
        self.heard = time.monotonic()
        """When it last spoke. For a stranger: when it came, or was told to go."""
        self.message_allowance = Allowance(*MESSAGE_RATE)
        self.packet_allowance = Allowance(*_PACKET_RATE)


class Listener:
    """It calls `on_message` for what arrives on a stream, and `on_end` once for each peer."""

    def __init__(
        self,
        address: Address,
        identity: Identity,
        on_message: Callable[[Peer, ClientMessage], None],
        on_end: Callable[[Peer, Ending, str], None],
    ) -> None:
        self._socket = listening_socket(address, socket.SOCK_DGRAM)
        self.address = Address(*self._socket.getsockname()[:2])
        self._configuration = configuration(is_client=False)
        self._configuration.certificate, self._configuration.private_key = identity
        self._on_message, self._on_end = on_message, on_end
        self.peers: list[Peer] = []
        self._by_id: dict[bytes, Peer] = {}
        self._handshakes = Allowance(*_HANDSHAKE_RATE)

    def close(self) -> None:
        for peer in self.peers[:]:
            self._forget(peer, Ending.ShutDown)
        self._socket.close()

    def dismiss(self, peer: Peer, reason: Ending, detail: str = "") -> None:
        """Tell a peer why it must go. It then closes the connection, or we do."""
        if peer.ending is None:
            peer.channel.send(Goodbye(reason, detail))
            peer.ending, peer.is_admitted, peer.heard = reason, False, time.monotonic()
            self._on_end(peer, reason, detail)

    def listen(self, seconds: float) -> None:
        """Wait up to so long for packets, and deal with those that have come."""
        select.select([self._socket], [], [], max(seconds, 0.0))
        addressed: dict[Peer, None] = {}
        for _ in range(_PACKETS_AT_A_TIME):
            try:
                packet, sender = self._socket.recvfrom(LARGEST_PACKET)
            except BlockingIOError:
                break
            except OSError:  # Windows reports here that an earlier packet found nobody
                continue
            if peer := self._receiver_of(packet, sender):
                addressed[peer] = None
                self._take(peer, packet, sender)
        for peer in addressed:
            if peer in self.peers:
                self._flush(peer)

    def flush(self) -> None:
        """Send what is due, and drop those who are silent or cannot keep up."""
        now = time.monotonic()
        for peer in self.peers[:]:
            if now - peer.heard > (_LINGERING if peer.ending else SILENCE):
                self._forget(peer, Ending.Silence)
            elif peer.channel.backlog > _LARGEST_BACKLOG:
                self._forget(peer, Ending.TooSlow)
            else:
                self._flush(peer)

    def _receiver_of(self, packet: bytes, sender: Any) -> Peer | None:
        settings = self._configuration
        try:
            header = pull_quic_header(Buffer(data=packet), settings.connection_id_length)
        except ValueError:
            return None
        if peer := self._by_id.get(header.destination_cid):
            return peer
        is_a_beginning = (
            header.packet_type == QuicPacketType.INITIAL
            and header.version in settings.supported_versions
            and len(packet) >= _SMALLEST_FIRST_PACKET
        )
        if not is_a_beginning:
            return None
        hosts = [peer.address.host for peer in self.peers if not peer.is_admitted]
        if len(hosts) >= _MOST_STRANGERS or hosts.count(sender[0]) >= _MOST_STRANGERS_OF_A_HOST:
            return None
        if not self._handshakes.take():
            return None
        first_id = header.destination_cid
        quic = QuicConnection(configuration=settings, original_destination_connection_id=first_id)
        peer = self._by_id[first_id] = Peer(quic, sender, first_id)
        self.peers.append(peer)
        return peer

    def _take(self, peer: Peer, packet: bytes, sender: Any) -> None:
        now, channel = time.monotonic(), peer.channel
        try:
            if not peer.packet_allowance.take():
                raise ChannelClosedError(Ending.TooFast)
            channel.take_packet(packet, sender, now)
            for message in channel.messages():
                self._hear(peer, message, now)
        except ChannelClosedError as error:
            self._forget(peer, error.reason, error.detail)

    def _hear(self, peer: Peer, message: ClientMessage | Ping, now: float) -> None:
        if peer.ending:
            return
        if not peer.message_allowance.take():
            raise ChannelClosedError(Ending.TooFast)
        if not isinstance(message, Ping):
            self._on_message(peer, message)
        elif peer.is_admitted:
            peer.channel.send_datagram(message)
        if peer.is_admitted:
            peer.heard = now

    def _flush(self, peer: Peer) -> None:
        try:
            peer.channel.flush(self._socket, time.monotonic())
        except Exception as error:  # as in `Channel.take_packet`
            self._forget(peer, Ending.BadMessage, type(error).__name__)
            return
        if (names := peer.channel.own_ids) != peer.ids:
            self._name(peer, names)

    def _name(self, peer: Peer, names: list[bytes]) -> None:
        """A client may use any of the connection ids that we have given it and it has kept."""
        for name in peer.ids:
            self._by_id.pop(name, None)
        self._by_id |= dict.fromkeys(names, peer)
        peer.ids = names

    def _forget(self, peer: Peer, reason: Ending, detail: str = "") -> None:
        self.peers.remove(peer)
        self._name(peer, [])
        self._by_id.pop(peer.first_id, None)
        peer.channel.close(peer.ending or reason, self._socket, time.monotonic())
        if peer.ending is None:
            peer.ending = reason
            self._on_end(peer, reason, detail)
