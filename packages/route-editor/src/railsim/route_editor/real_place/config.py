"""`imagery.ron` and `ai.ron`, which lie side by side outside any mod."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec.structs import replace
from platformdirs import user_config_path

from railsim.content import Source, atomic_writer, dumps
from railsim.i18n import translate
from railsim.imagery import ImageryConfig
from railsim.route_editor.plans import make_folder
from railsim.schema import InputError, Spec
from railsim.vision import BUILT_IN, MODELS, AiConfig

SpecType = TypeVar("SpecType", bound=Spec)
Warn = Callable[[str], object]


class ConfigFile(Generic[SpecType]):
    """A missing file is made. One that cannot be read gives the defaults, and is never written."""

    def __init__(self, path: Path, default: SpecType, warn: Warn) -> None:
        self.path, self._default, self._warn = path, default, warn
        self.value = default
        self.load()

    def load(self) -> bool:
        """Whether it could be read."""
        self.value, self.problem = self._default, ""
        try:
            if not self.path.exists():
                self.save()
            source = Source.read(self.path, type(self._default))
        except (InputError, OSError) as error:
            self.problem = str(error)
            self._warn(translate("real-config-unread", reason=self.problem))
            return False
        self.value = source.spec
        for warning in source.warnings[:1]:
            self._warn(str(warning))
        return True

    def set(self, **changes: Any) -> None:
        self.value = replace(self.value, **changes)

    def save(self) -> None:
        """Comments and unknown keys stay. Raises `InputError`."""
        if self.problem:
            raise InputError(translate("real-config-kept", reason=self.problem))
        if self.path.exists():
            data = Source.read(self.path, type(self.value)).rewritten(self.value)
        else:
            make_folder(self.path.parent)
            data = dumps(self.value, complete=True).encode()
        with atomic_writer(self.path) as stream:
            stream.write(data)


class Configs:
    """Without a `named` file: `imagery.ron` of the working folder, or else of the user's."""

    def __init__(self, named: Path | None, warn: Warn) -> None:
        here = Path("imagery.ron")
        usual = here if here.is_file() else user_config_path("railsim", appauthor=False) / here
        self.imagery = ConfigFile((named or usual).absolute(), ImageryConfig(), warn)
        self.folder, self._warn = self.imagery.path.parent, warn

    @cached_property
    def ai(self) -> ConfigFile[AiConfig]:
        default = AiConfig(active=BUILT_IN.id, models=MODELS)
        return ConfigFile(self.folder / "ai.ron", default, self._warn)
