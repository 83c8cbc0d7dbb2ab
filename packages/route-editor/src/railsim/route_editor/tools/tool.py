"""What all tools have."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from msgspec.structs import replace

from railsim.i18n import translate
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.session import Session
from railsim.schema import InputError
from railsim.world_render import Frame

if TYPE_CHECKING:
    from railsim.route_editor.sketch import Sketch


class Switch(NamedTuple):
    """A boolean of a tool's options that has a button in the toolbox."""

    attribute: str
    icon: str


class Tool:
    """`name` gives the messages `route-tool-NAME` and `route-tool-NAME-help`.

    `options` is a spec value, which the Tool section shows as a form. An `InputError` in any
    method is shown to the user. `readout` and `refusal` describe what a click would do now.
    """

    name: ClassVar[str]
    icon: ClassVar[str]
    switches: ClassVar[Sequence[Switch]] = ()
    options: Any = None

    def __init__(self, session: Session) -> None:
        self.session = session
        self.readout = self.refusal = ""
        self.reset()

    @property
    def title(self) -> str:
        return translate(f"route-tool-{self.name}")

    @property
    def help(self) -> str:
        return translate(f"route-tool-{self.name}-help")

    @property
    def is_busy(self) -> bool:
        """Whether a gesture has begun that Esc would cancel."""
        return False

    def set(self, **options: Any) -> None:
        self.options = replace(self.options, **options)

    def shown_options(self) -> Sequence[str] | None:
        """The attributes of `options` that apply now; `None` for all."""
        return None

    def suggestions(self) -> Mapping[str, Iterable[str]]:
        """For the texts among its options."""
        return {}

    def reset(self) -> None:
        """Forget the gesture. It is called at the start, on Esc, and after undo."""

    def cancel(self) -> None:
        """Esc, while it `is_busy`."""
        self.reset()

    def handle(self, pointer: Pointer) -> None:
        """Each frame."""

    def finish(self) -> None:
        """Enter, or a right click."""

    def step_back(self) -> None:
        """Backspace."""

    def delete(self) -> None:
        self.session.delete(self.session.selection)

    def sketch(self, sketch: "Sketch") -> None:
        """Paint the preview."""

    def add_ghosts(self, frame: Frame) -> None:
        """Add the models of the preview to the picture."""

    def feed(self, pointer: Pointer) -> None:
        """`handle`, with a refusal shown beside the pointer, and after a click as a warning."""
        self.readout = self.refusal = ""
        try:
            self.handle(pointer)
        except InputError as error:
            self.refusal = str(error)
            if pointer.is_released or pointer.is_pressed:
                self.session.notify(self.refusal, True)
