"""Typed messages over one QUIC connection: a reliable stream, and datagrams beside it.

aioquic has no public way to get the peer's certificate or the size of its buffers, and does not
bound them. This is the only module that reads its private attributes.
"""

import logging
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, Final

import msgspec
from aioquic.quic import events
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.connection import QuicConnection
from cryptography.x509 import Certificate

from railsim.app.net.messages import Ending, Message

#: A peer that has sent no message for so many seconds is gone.
SILENCE: Final = 8.0
LARGEST_DATAGRAM: Final = 1100
LARGEST_PACKET: Final = 2048
_STREAM: Final = 0
_LENGTH: Final = struct.Struct("<I")
# What may arrive ahead of a gap in the stream, besides one message.
_REORDERED: Final = 64 * 1024

# A peer's faults are reported once, in our words.
logging.getLogger("quic").setLevel(logging.ERROR)


class ChannelClosedError(Exception):
    def __init__(self, reason: Ending, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


def configuration(*, is_client: bool) -> QuicConfiguration:
    return QuicConfiguration(
        is_client=is_client,
        alpn_protocols=["railsim"],
        idle_timeout=2 * SILENCE,
        max_datagram_frame_size=LARGEST_PACKET,
    )


@cache
def _decoder(kinds: Any) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(kinds)


def framed(message: Message) -> bytes:
    """As it goes on the stream."""
    data = msgspec.msgpack.encode(message)
    return _LENGTH.pack(len(data)) + data


class Channel:
    """`on_stream` and `as_datagram` are the types that the peer may send; `largest` is in bytes."""

    def __init__(
        self, quic: QuicConnection, *, on_stream: Any, as_datagram: Any, largest: int
    ) -> None:
        self.quic = quic
        self.is_secured = False
        self.packets_sent = self.bytes_sent = 0
        self._stream_decoder, self._datagram_decoder = _decoder(on_stream), _decoder(as_datagram)
        self._largest = largest
        self._unread, self._delivered = bytearray(), 0

    @property
    def peer_certificate(self) -> Certificate | None:
        return self.quic.tls._peer_certificate

    @property
    def own_ids(self) -> list[bytes]:
        """The connection ids that the peer may put on a packet."""
        return [each.cid for each in self.quic._host_cids]

    @property
    def backlog(self) -> int:
        """Bytes of the stream that the peer has yet to acknowledge."""
        stream = self.quic._streams.get(_STREAM)
        return len(stream.sender._buffer) if stream else 0

    def send(self, message: Message) -> None:
        self.send_bytes(framed(message))

    def send_bytes(self, data: bytes) -> None:
        self.quic.send_stream_data(_STREAM, data)

    def send_datagram(self, message: Message) -> None:
        # On a choked line a newer one is worth more than those that still wait.
        while len(self.quic._datagrams_pending) > 2:
            self.quic._datagrams_pending.popleft()
        self.quic.send_datagram_frame(msgspec.msgpack.encode(message))

    def take_packet(self, packet: bytes, sender: Any, now: float) -> None:
        try:
            self.quic.receive_datagram(packet, sender, now)
        except Exception as error:  # whatever a peer makes aioquic raise ends only its connection
            raise ChannelClosedError(Ending.BadMessage, type(error).__name__) from None

    def messages(self) -> Iterator[Any]:
        """Those that have arrived. Raises `ChannelClosedError`."""
        while event := self.quic.next_event():
            match event:
                case events.HandshakeCompleted():
                    self.is_secured = True
                case events.DatagramFrameReceived():
                    yield _decoded(self._datagram_decoder, event.data)
                case events.StreamDataReceived() if event.stream_id == _STREAM:
                    yield from self._read(event.data)
                    if event.end_stream:
                        raise ChannelClosedError(Ending.BadMessage, "the stream was cut short")
                case events.StreamDataReceived() | events.StreamReset():
                    raise ChannelClosedError(Ending.BadMessage, "a stream was opened or reset")
                case events.StopSendingReceived():
                    raise ChannelClosedError(Ending.BadMessage, "the stream was stopped")
        # aioquic reports a close only after waiting for stray packets, which takes round trips.
        if closing := self.quic._close_event:
            raise ChannelClosedError(_ending(closing.reason_phrase))
        if self.quic._local_max_data.used - self._delivered > self._largest + _REORDERED:
            raise ChannelClosedError(Ending.BadMessage, "too much data out of order")

    def _read(self, data: bytes) -> Iterator[Any]:
        unread = self._unread
        unread += data
        self._delivered += len(data)
        while len(unread) >= _LENGTH.size:
            (length,) = _LENGTH.unpack_from(unread)
            if length > self._largest:
                raise ChannelClosedError(Ending.BadMessage, f"a message of {length} bytes")
            end = _LENGTH.size + length
            if len(unread) < end:
                return
            body = bytes(unread[_LENGTH.size : end])
            del unread[:end]
            yield _decoded(self._stream_decoder, body)

    def flush(self, through: socket.socket, now: float) -> None:
        """Run QUIC's timer, and send what is due."""
        if (due := self.quic.get_timer()) is not None and due <= now:
            self.quic.handle_timer(now)
        for packet, receiver in self.quic.datagrams_to_send(now):
            self.packets_sent += 1
            self.bytes_sent += len(packet)
            with suppress(OSError):  # a packet that cannot be sent is a lost packet
                through.sendto(packet, receiver)

    def close(self, reason: Ending, through: socket.socket, now: float) -> None:
        self.quic.close(reason_phrase=reason.value)
        with suppress(Exception):  # its state may be what made us close it
            self.flush(through, now)


def _decoded(decoder: "msgspec.msgpack.Decoder[Any]", data: bytes) -> Any:
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ChannelClosedError(Ending.BadMessage, printable(str(error), 200)) from None


def _ending(phrase: str) -> Ending:
    return next((ending for ending in Ending if ending.value == phrase), Ending.Silence)


def printable(text: str, longest: int) -> str:
    """A peer's text, fit for a terminal or the screen."""
    return "".join(filter(str.isprintable, text)).strip()[:longest]
