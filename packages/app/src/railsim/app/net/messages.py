"""All that travels, as MessagePack arrays that begin with a tag.

Any change here needs a new `PROTOCOL`. `Hello` and `Goodbye` never change, so that any two
releases can tell each other that they do not fit.
"""

from enum import Enum
from importlib.metadata import version
from typing import Annotated, Final

from msgspec import Meta, Struct

from railsim.sim_core import Input
from railsim.sim_core.operations import WeatherPreset
from railsim.sim_core.roster import MAX_TRAINS

PROTOCOL: Final = 1
RELEASE: Final = version("railsim-app")
DEFAULT_PLAYERS: Final = 32
MOST_PLAYERS: Final = 128
LONGEST_NAME: Final = 32
LONGEST_PASSWORD: Final = 128
# It fits 16 bits, and every detent of every control is on a step.
_LEVER_STEPS: Final = 60_000

Count = Annotated[int, Meta(ge=0, le=2**53)]
TrainIndex = Annotated[int, Meta(ge=0, lt=MAX_TRAINS)]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]


class Message(Struct, array_like=True):
    """The base of them all."""


class Ending(Enum):
    """Why a connection is over. `net-end-<name>` words it."""

    Left = "left"
    NoAnswer = "no-answer"
    Silence = "silence"
    ShutDown = "shut-down"
    OtherRelease = "other-release"
    WrongPassword = "wrong-password"
    TooManyAttempts = "too-many-attempts"
    Full = "full"
    Replaced = "replaced"
    BadMessage = "bad-message"
    TooFast = "too-fast"
    TooSlow = "too-slow"


# Orders: what changes a run from outside. The server gives them, and every copy carries them out.


class Lever(Message, tag=1):
    """From a client it is a wish, for its own train."""

    train: TrainIndex
    control: Input
    steps: Annotated[int, Meta(ge=0, le=_LEVER_STEPS)]

    @classmethod
    def at(cls, train: int, control: Input, position: float) -> "Lever":
        return cls(train, control, round(min(max(position, 0.0), 1.0) * _LEVER_STEPS))

    @property
    def position(self) -> float:
        return self.steps / _LEVER_STEPS


class Board(Message, tag=2):
    train: TrainIndex
    player: Count
    name: Name


class Alight(Message, tag=3):
    train: TrainIndex


class Autopilot(Message, tag=4):
    """From a client it is a wish, for its own train."""

    train: TrainIndex
    engaged: bool


class Weather(Message, tag=5):
    """From a client it is a wish."""

    preset: WeatherPreset


Order = Lever | Board | Alight | Autopilot | Weather

# From a client, on the stream.


class Hello(Message, tag=10):
    """`token` is a secret by which the server knows a player again."""

    protocol: int
    release: Annotated[str, Meta(max_length=64)]
    name: Name
    password: Annotated[str, Meta(max_length=LONGEST_PASSWORD)]
    token: Annotated[bytes, Meta(min_length=16, max_length=16)]


class TakeOver(Message, tag=11):
    """Without a train: the one that the player had, the run's own, or the first that is free."""

    train: TrainIndex | None = None


class Leave(Message, tag=12):
    """The train, not the server."""


class WantMoment(Message, tag=13):
    """The client's copy has gone astray."""


Wish = Lever | Autopilot | Weather | TakeOver | Leave

# From the server, on the stream.


class Moment(Message, tag=20):
    """The whole run, as a save, after so many batches. The first one is the welcome."""

    save: bytes
    batches: Count
    crew: list[Board]
    player: Count
    #: The train that `TakeOver()` would give now, or else one to look at.
    train: TrainIndex
    #: Digests of the vehicles that a day's later services need, by id.
    stock: dict[str, str]


class Batch(Message, tag=21):
    """The orders that were carried out before a step. Batches are numbered from 1."""

    number: Count
    step: Count
    orders: list[Order]


class Refusal(Message, tag=22):
    """A wish was not granted. `net-refused` words the reason."""

    reason: Name
    train: TrainIndex | None = None


class Goodbye(Message, tag=23):
    reason: Ending
    detail: Annotated[str, Meta(max_length=200)] = ""


# Datagrams.


class Frame(Message, tag=30):
    """The server has reached `step`, after so many batches and so many of this client's levers.

    `echo` repeats the latest batches, so that a lost packet does not hold the client up until the
    stream has sent it again. `places` is rows of `tracking.PLACE`.
    """

    step: Count
    batches: Count
    levers: Count
    echo: list[Batch]
    places: bytes
    digest: int | None


class Ping(Message, tag=31):
    """The server sends it back."""

    sent: float


ClientMessage = Hello | WantMoment | Wish
ServerMessage = Moment | Batch | Refusal | Goodbye
