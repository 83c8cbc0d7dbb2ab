"""Subsidiary signals (Zusatzsignale) on the mast of a signal."""

from enum import IntEnum
from typing import Annotated

from railsim.schema import About, Spec


class Construction(IntEnum):
    """A board that always shows, or a display that lights."""

    Form = 0
    Light = 1


class Zs1Kind(IntEnum):
    ThreeLights = 0
    BlinkingLight = 1


class Zs8Kind(IntEnum):
    ThreeLights = 0
    LightStrip = 1


class SpeedIndicator(Spec, frozen=True):
    """Zs 3 or Zs 3v."""

    values: Annotated[tuple[int, ...], About("digits that it can show, 1 to 16", "10 km/h")]
    construction: Annotated[Construction, About("a board has one value")] = Construction.Form


class Addons(Spec, frozen=True):
    zs1: Annotated[Zs1Kind | None, About("substitute signal; lamp `zs1`")] = None
    zs2: Annotated[tuple[str, ...] | None, About("direction letters; lamps `zs2_K`")] = None
    zs2v: Annotated[tuple[str, ...] | None, About("announced letters; lamps `zs2v_K`")] = None
    zs3: Annotated[SpeedIndicator | None, About("speed; lamps `zs3_4`")] = None
    zs3v: Annotated[SpeedIndicator | None, About("announced speed; lamps `zs3v_4`")] = None
    zs6: Annotated[Construction | None, About("wrong-line indicator; lamp `zs6`")] = None
    zs7: Annotated[bool, About("caution signal; lamp `zs7`")] = False
    zs8: Annotated[Zs8Kind | None, About("wrong-line substitute signal; lamp `zs8`")] = None
    zs12: Annotated[bool, About("M board")] = False
    zs13: Annotated[Construction | None, About("dead-end track indicator; lamp `zs13`")] = None
    zs103: Annotated[bool, About("diamond board")] = False

    def faults(self, *, is_main: bool, is_distant: bool) -> list[str]:
        """What is wrong with them on a signal with those functions, in words."""
        found = []
        for name in self.__struct_fields__:
            value = getattr(self, name)
            if value is None or value is False:
                continue
            if name.endswith("v") and not is_distant:
                found.append(f"`{name}` belongs on a Distant or Combined signal")
            if not name.endswith("v") and not is_main:
                found.append(f"`{name}` belongs on a Main or Combined signal")
            if isinstance(value, SpeedIndicator):
                if not value.values or not all(1 <= digit <= 16 for digit in value.values):
                    found.append(f"`{name}` needs values from 1 to 16")
                elif value.construction == Construction.Form and len(value.values) > 1:
                    found.append(f"`{name}` is a board, which has one value")
            elif isinstance(value, tuple) and (not value or any(len(v) != 1 for v in value)):
                found.append(f"`{name}` needs values of one character each")
        if self.zs13 is not None and self.zs3 and any(digit <= 3 for digit in self.zs3.values):
            found.append("`zs13` cannot stand with a `zs3` of 3 or less")
        return found
