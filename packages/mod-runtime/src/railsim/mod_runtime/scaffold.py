"""The files that a new mod begins with."""

import json
import os
import re
from pathlib import Path
from string import Template

from railsim.content import FileError
from railsim.mod_runtime.discovery import discover
from railsim.mod_runtime.installing import is_portable_name, staging_folder
from railsim.schema import InputError
from railsim.schema.file_names import on_disk

_TEMPLATE = Path(__file__).resolve().parent / "template"


def new_mod(mod_id: str, folder: str | os.PathLike[str] = "mods", *, name: str = "") -> Path:
    """Make `folder/mod_id`, with a line, a wagon, a timetable and the scenario `mod_id:first`."""
    if not re.fullmatch(r"[^\W_][\w-]{0,63}", mod_id) or not is_portable_name(mod_id):
        raise InputError(f"{mod_id!r} cannot be an id; use up to 64 letters, digits, `_` and `-`")
    if mod_id == discover([], [])[0].id:
        raise InputError(f"the id `{mod_id}` is reserved; choose another")
    target = Path(folder, on_disk(mod_id))
    if os.path.lexists(target):
        raise FileError(str(target), "it exists already")
    values = {"id": mod_id, "name": json.dumps(name or mod_id, ensure_ascii=False)}
    try:
        with staging_folder(target.parent) as scratch:
            for source in _TEMPLATE.rglob("*.ron"):
                file = scratch / target.name / source.relative_to(_TEMPLATE)
                file.parent.mkdir(parents=True, exist_ok=True)
                text = Template(source.read_text(encoding="utf-8")).substitute(values)
                file.write_text(text, encoding="utf-8", errors="replace")
            (scratch / target.name).rename(target)
    except OSError as error:
        raise FileError(str(target), f"cannot make the folder: {error.strerror}") from None
    return target
