"""Who drives which train on a server: turns the players' wishes into orders."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final

import msgspec

from railsim.app.net.allowance import Allowance
from railsim.app.net.messages import (
    Alight,
    Autopilot,
    Board,
    Leave,
    Lever,
    Order,
    Refusal,
    TakeOver,
    Weather,
    Wish,
)
from railsim.app.net.orders import carry_out, free_trains, obstacle_to_boarding
from railsim.app.server.listener import Peer
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.sim_core import Input, Train
from railsim.sim_core.controls import TRAVELS
from railsim.sim_core.roster import MAX_TRAINS

_ATTACHMENT: Final = "last trains"
_REMEMBERED_PLAYERS: Final = 1000
_WEATHER_INTERVAL: Final = 10.0
# Each uncoupling uses up one of a run's slots for trains. The rest are kept for its services.
_CROWDED: Final = MAX_TRAINS * 3 // 4


@dataclass(eq=False)
class Player:
    """`key` is a hash of the player's token, so that a save gives no secret away."""

    peer: Peer
    number: int
    name: str
    key: str
    #: The train that the player drives, or else looks at.
    train: Train
    is_driving: bool = False
    wishes: deque[Wish] = field(default_factory=deque)
    levers_done: int = 0
    wants_a_moment: bool = True
    moment_sent: float | None = None

    @property
    def silence(self) -> float:
        return time.monotonic() - self.peer.heard


class Crew:
    def __init__(self, run: Run, log: Callable[[str], object]) -> None:
        self._run, self._log = run, log
        self.players: dict[Peer, Player] = {}
        self._orders: list[Order] = []
        self._gone: list[Player] = []
        self._weather_changes = Allowance(1 / _WEATHER_INTERVAL, 1)
        # The index and the number of each player's last train, by key.
        self._last_trains: dict[str, tuple[int, str]] = {}
        if stored := run.attachments.get(_ATTACHMENT):
            self._last_trains = msgspec.msgpack.decode(stored, type=dict[str, tuple[int, str]])
        # Nobody sits at the server, and those who drove when it was saved have yet to come back.
        if run.is_driving:
            run.scoring.score(None)
            run.staff.hand_over(run.player)
        for index in run.staff.taken[:]:
            carry_out(run, Alight(index))

    @property
    def aboard(self) -> list[Board]:
        driving = (player for player in self.players.values() if player.is_driving)
        return [Board(player.train.index, player.number, player.name) for player in driving]

    def attach(self) -> None:
        """Have the next save of the run carry whose train was whose."""
        self._run.attachments[_ATTACHMENT] = msgspec.msgpack.encode(self._last_trains)

    def remove(self, peer: Peer) -> Player | None:
        """The AI has the player's train from the next tick on."""
        if player := self.players.pop(peer, None):
            self._gone.append(player)
        return player

    def train_for(self, key: str) -> Train | None:
        """The player's last; the run's own; the first free one. Another's last comes last."""
        free, last = free_trains(self._run), self._last_trains

        def rank(train: Train) -> tuple[bool, bool, bool]:
            it = (train.index, train.number)
            return it != last.get(key), it in last.values(), train is not self._run.player

        return min(free, key=rank, default=None)

    def give_orders(self) -> list[Order]:
        """Carry out what has been wished since the last tick, and return what was done."""
        for player in self._gone:
            self._alight(player)
        self._gone = []
        for player in self.players.values():
            if not player.train.in_service:
                self._alight(player)
            self._hear(player)
        orders, self._orders = self._orders, []
        return orders

    def _order(self, order: Order) -> None:
        carry_out(self._run, order)
        self._orders.append(order)

    def _hear(self, player: Player) -> None:
        """Each state of a key lasts a tick. Of a lever's moves within one, the last counts."""
        moves: dict[Input, Lever] = {}
        wishes, is_crowded = player.wishes, len(self._run.simulation.trains) >= _CROWDED
        while wishes and isinstance(wish := wishes[0], Lever):
            if wish.control in moves and TRAVELS[wish.control].stepped:
                break
            wishes.popleft()
            player.levers_done += 1
            # One for another train is no offence: it may have crossed with a change of trains.
            is_own = player.is_driving and wish.train == player.train.index
            if is_own and not (wish.control == Input.Uncouple and wish.steps and is_crowded):
                moves[wish.control] = wish
        for move in moves.values():
            self._order(move)
        if wishes and not isinstance(wishes[0], Lever):
            self._grant(player, wishes.popleft())

    def _grant(self, player: Player, wish: Wish) -> None:
        match wish:
            case TakeOver(index):
                self._take_over(player, index)
            case Leave():
                self._alight(player)
                self._last_trains.pop(player.key, None)
            case Autopilot(index, engaged) if player.is_driving and index == player.train.index:
                if engaged != self._run.drivers.is_driving(player.train):
                    self._order(wish)
            case Weather() if self._weather_changes.take():
                self._order(wish)
            case Weather():
                player.peer.channel.send(Refusal("WeatherJustChanged"))

    def _take_over(self, player: Player, index: int | None) -> None:
        trains, train = self._run.simulation.trains, None
        if player.is_driving and index in (None, player.train.index):
            return
        if index is None:
            train = self.train_for(player.key)
        elif index < len(trains):
            train = trains[index]
        if train is None:
            player.peer.channel.send(Refusal("NoneFree"))
        elif obstacle := obstacle_to_boarding(self._run, train):
            player.peer.channel.send(Refusal(obstacle, train.index))
        else:
            self._alight(player)
            player.train, player.is_driving = train, True
            self._order(Board(train.index, player.number, player.name))
            self._remember(player)
            name = train.label
            self._log(translate("net-boarded", name=player.name, train=name))

    def _alight(self, player: Player) -> None:
        if player.is_driving:
            player.is_driving = False
            self._order(Alight(player.train.index))

    def _remember(self, player: Player) -> None:
        it = (player.train.index, player.train.number)
        others = [each for each in self._last_trains.items() if each[1] != it]
        self._last_trains = dict(others[-_REMEMBERED_PLAYERS:]) | {player.key: it}
