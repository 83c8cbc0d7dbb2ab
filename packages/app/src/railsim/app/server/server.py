"""A run that players join over the network."""

import hashlib
import hmac
import time
from collections import deque
from collections.abc import Callable
from typing import Final

import msgspec

from railsim.app.net import tracking
from railsim.app.net.addresses import Address
from railsim.app.net.allowance import Allowance
from railsim.app.net.channel import LARGEST_DATAGRAM, ChannelClosedError, framed, printable
from railsim.app.net.messages import (
    DEFAULT_PLAYERS,
    LONGEST_NAME,
    PROTOCOL,
    RELEASE,
    Batch,
    ClientMessage,
    Ending,
    Frame,
    Hello,
    Moment,
    TakeOver,
    WantMoment,
)
from railsim.app.net.orders import free_trains
from railsim.app.net.trust import Identity
from railsim.app.server.crew import Crew, Player
from railsim.app.server.interest import Surroundings
from railsim.app.server.listener import Listener, Peer
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.mod_runtime.saves.files import moment_of
from railsim.schema import InputError
from railsim.sim_core import TICK, Train
from railsim.sim_core.units import STEPS_PER_TICK, TICKS_PER_SECOND

_MOST_WISHES: Final = 500
#: Wrong passwords from one host: a second, and at once.
_GUESS_RATE: Final = (1 / 12, 5.0)
_REMEMBERED_HOSTS: Final = 4096
# Packing the whole run holds the server up, so it is done only so often, in seconds.
_MOMENT_INTERVAL, _MOMENT_INTERVAL_FOR_ONE = 0.5, 10.0
# A player who comes back replaces a connection that has been silent for so long.
_PRESUMED_DEAD: Final = 1.0
_ECHOED_TICKS, _LARGEST_ECHO = 2, 400
_FRAME_OVERHEAD: Final = 48
# After a longer stall the clock slips, rather than racing on with no driver able to act.
_LONGEST_STALL: Final = 1.0
#: A server may be up for weeks, so the replay of its run reaches back only so far.
REPLAY_TICKS: Final = 300 * TICKS_PER_SECOND


class Server:
    """Call `work` in a loop. With `waits` the clock stands while trains are free and none taken."""

    def __init__(
        self,
        run: Run,
        address: Address,
        identity: Identity,
        *,
        password: str = "",
        max_players: int = DEFAULT_PLAYERS,
        waits: bool = False,
        log: Callable[[str], object] = print,
    ) -> None:
        if len(run.line.network.edges) > tracking.MOST_EDGES:
            raise InputError(f"a shared line can have up to {tracking.MOST_EDGES} edges")
        self.run, self._log = run, log
        self._password, self._max_players, self._waits = password, max_players, waits
        self.crew = Crew(run, log)
        self._stock = tracking.stock_of(run)
        self._guesses: dict[str, Allowance] = {}
        self._joined = self._batches = self._ticks = 0
        self._recent: deque[Batch | None] = deque(maxlen=_ECHOED_TICKS)
        self._moments = Allowance(1 / _MOMENT_INTERVAL, 1)
        # Orders and frames go by whole ticks, and a save may have been made between two.
        run.simulation.advance_steps(-run.simulation.step_count % STEPS_PER_TICK)
        self._begin_the_replay()
        self._surroundings = Surroundings(run.simulation)
        self._due = time.monotonic()
        self.listener = Listener(address, identity, self._hear, self._see_off)

    @property
    def address(self) -> Address:
        """With the port that it got, if it asked for any."""
        return self.listener.address

    def work(self) -> None:
        """Listen until the next tick is due, and do that tick."""
        self.listener.listen(0.0)
        while (left := self._due - time.monotonic()) > 0:
            self.listener.listen(left)
        self._due = max(self._due, time.monotonic() - _LONGEST_STALL) + TICK
        self.tick()

    def tick(self) -> None:
        """Grant wishes, run a tenth of a second, and tell everybody."""
        simulation, batch = self.run.simulation, None
        if orders := self.crew.give_orders():
            self._batches += 1
            batch = Batch(self._batches, simulation.step_count, orders)
            data = framed(batch)
            for player in self._welcomed():
                player.peer.channel.send_bytes(data)
        is_running = not self._waits or bool(self.run.staff.taken) or not free_trains(self.run)
        if is_running:
            simulation.advance_steps(STEPS_PER_TICK)
        self._ticks += 1
        if self._ticks % REPLAY_TICKS == 0:
            self._begin_the_replay()
        self._send_frames(is_running)
        self._recent.append(batch)
        self._send_moments()
        self.listener.flush()

    def _begin_the_replay(self) -> None:
        self.run.history.drop_deeds()
        self.run.history.begin_anew()

    def close(self) -> None:
        """Say goodbye, wait a moment for it to arrive, and give all trains back to the AI."""
        for peer in list(self.crew.players):
            self.listener.dismiss(peer, Ending.ShutDown)
        self.crew.give_orders()
        for _ in range(TICKS_PER_SECOND):
            self.listener.flush()
            if self.listener.peers:
                self.listener.listen(TICK)
        self.listener.close()

    def _welcomed(self) -> list[Player]:
        return [player for player in self.crew.players.values() if player.moment_sent is not None]

    def _send_frames(self, is_running: bool) -> None:
        simulation, players = self.run.simulation, self._welcomed()
        if not players:
            return
        is_a_second = self._ticks % TICKS_PER_SECOND == 0
        if is_a_second or len(self._surroundings) != len(simulation.trains):
            self._surroundings = Surroundings(simulation)
        digest = tracking.digest(self.run) if is_a_second and is_running else None
        # The oldest goes first: the stream is about to bring it again anyway.
        echo = [batch for batch in self._recent if batch]
        while (size := len(msgspec.msgpack.encode(echo))) > _LARGEST_ECHO:
            del echo[0]
        room = (LARGEST_DATAGRAM - _FRAME_OVERHEAD - size) // tracking.PLACE.itemsize
        places, step = tracking.places_of(simulation), simulation.step_count
        for player in players:
            due = places[self._surroundings.due(player.train.index, self._ticks)[:room]]
            frame = Frame(step, self._batches, player.levers_done, echo, due.tobytes(), digest)
            player.peer.channel.send_datagram(frame)

    def _send_moments(self) -> None:
        now = time.monotonic()
        waiting = [
            player
            for player in self.crew.players.values()
            if player.wants_a_moment
            and (player.moment_sent is None or now - player.moment_sent > _MOMENT_INTERVAL_FOR_ONE)
        ]
        if not waiting or not self._moments.take():
            return
        save, aboard = moment_of(self.run), self.crew.aboard
        for player in waiting:
            if player.moment_sent is None:
                player.train = self.crew.train_for(player.key) or self._something_to_look_at()
            player.wants_a_moment, player.moment_sent = False, now
            train = player.train.index
            player.peer.channel.send(
                Moment(save, self._batches, aboard, player.number, train, self._stock)
            )

    def _something_to_look_at(self) -> Train:
        trains = self.run.simulation.trains
        return max(trains, key=lambda train: (train.in_service, bool(train.vehicles)))

    def _hear(self, peer: Peer, message: ClientMessage) -> None:
        player = self.crew.players.get(peer)
        if player is None and isinstance(message, Hello):
            self._greet(peer, message)
        elif player is None or isinstance(message, Hello):
            raise ChannelClosedError(Ending.BadMessage, "hello comes first, and once")
        elif isinstance(message, WantMoment):
            player.wants_a_moment = True
        elif len(player.wishes) >= _MOST_WISHES:
            raise ChannelClosedError(Ending.TooFast)
        else:
            player.wishes.append(message)
            if message == TakeOver():
                self._drop_ghosts(player.key, of=peer)

    def _greet(self, peer: Peer, hello: Hello) -> None:
        if (hello.protocol, hello.release) != (PROTOCOL, RELEASE):
            self.listener.dismiss(peer, Ending.OtherRelease, RELEASE)
            return
        if refusal := self._check_password(peer.address.host, hello.password):
            self.listener.dismiss(peer, refusal)
            return
        key = hashlib.sha256(hello.token).hexdigest()[:32]
        self._drop_ghosts(key, of=peer)
        if len(self.crew.players) >= self._max_players:
            self.listener.dismiss(peer, Ending.Full)
            return
        self._joined += 1
        name = printable(hello.name, LONGEST_NAME) or f"Tf {self._joined}"
        peer.is_admitted = True
        self.crew.players[peer] = Player(peer, self._joined, name, key, self.run.player)
        self._log(translate("server-joined", name=name, address=str(peer.address)))

    def _check_password(self, host: str, given: str) -> Ending | None:
        guesses = self._guesses.get(host) or Allowance(*_GUESS_RATE)
        if guesses.left < 1:
            return Ending.TooManyAttempts
        wanted = self._password.encode(errors="replace")
        if not wanted or hmac.compare_digest(given.encode(), wanted):
            return None
        guesses.take()
        self._guesses[host] = guesses
        if len(self._guesses) > _REMEMBERED_HOSTS:
            del self._guesses[next(iter(self._guesses))]
        return Ending.WrongPassword

    def _drop_ghosts(self, key: str, *, of: Peer) -> None:
        """Two live connections with one key are two windows on one machine, and both may stay."""
        for peer, player in list(self.crew.players.items()):
            if player.key == key and peer is not of and player.silence > _PRESUMED_DEAD:
                self.listener.dismiss(peer, Ending.Replaced)

    def _see_off(self, peer: Peer, reason: Ending, detail: str) -> None:
        player = self.crew.remove(peer)
        if player or peer.channel.is_secured:
            why = translate(f"net-end-{reason.name}", release=RELEASE)
            why += f" ({detail})" if detail and reason == Ending.BadMessage else ""
            name = player.name if player else str(peer.address)
            self._log(translate("server-gone", name=name, reason=why))
