"""Looks messages up in `locales/<language>/*.ftl` and remembers the results.

Fluent is slow to parse, so the editors' catalogues are read only once `main.ftl` lacks a text.
"""

import ctypes
import locale
import os
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
from pathlib import Path

from fluent.runtime import FluentBundle, FluentResource
from fluent.syntax import ast

LANGUAGES = {"en": "English", "de": "Deutsch"}
"""Each language's code, and its name for itself."""

_SOURCE_LANGUAGE = "en"
_chosen: str | None = None
_added: dict[Path, dict[str, FluentBundle]] = {}
_added_ids: dict[str, set[str]] = {code: set() for code in LANGUAGES}


def add_catalogue(folder: str | os.PathLike[str]) -> None:
    """Take up a program's own messages, from `<folder>/<language>/*.ftl` in UTF-8.

    English is needed, and stands in for what another language lacks. An id that is known already
    gets the new text. Raises `ValueError` with the file and line of a mistake.
    """
    folder = Path(folder).resolve()
    resources = {code: [*map(_checked, sorted(folder.glob(f"{code}/*.ftl")))] for code in LANGUAGES}
    if not resources[_SOURCE_LANGUAGE]:
        raise ValueError(f"{folder / _SOURCE_LANGUAGE}: there is no .ftl file in it")
    _added[folder] = {code: _bundle_of(code, parts) for code, parts in resources.items()}
    for code, parts in resources.items():
        _added_ids[code] |= _ids_in(parts)
    message_ids.cache_clear()
    _format.cache_clear()


def set_language(code: str | None) -> None:
    """Choose a language, or with `None` the system's. `TRAINSIM_LANG` overrides both."""
    global _chosen
    if code is not None and code not in LANGUAGES:
        raise ValueError(f"unknown language {code!r}; there are {', '.join(LANGUAGES)}")
    _chosen = code
    language.cache_clear()


@cache
def language() -> str:
    """The code of the language in use. The environment is read anew by `set_language`."""
    for name in (os.environ.get("TRAINSIM_LANG"), _chosen, _system_locale()):
        code = (name or "").strip()[:2].lower()
        if code in LANGUAGES:
            return code
    return _SOURCE_LANGUAGE


def translate(message: str, /, **arguments: str | float) -> str:
    """The text of a message. Arguments are inserted as they are, never read as markup."""
    return _format(language(), message, tuple(arguments.items()))


def translate_into(code: str, message: str, /, **arguments: str | float) -> str:
    """As `translate`, in a language such as `de` or `de-AT`; in English if there is no such."""
    code = code[:2] if code[:2] in LANGUAGES else _SOURCE_LANGUAGE
    return _format(code, message, tuple(arguments.items()))


@cache
def message_ids(code: str) -> frozenset[str]:
    """The messages that a language defines."""
    own = _ids_in(_resource(code, is_main=is_main) for is_main in (True, False))
    return frozenset(own | _added_ids[code])


def attribute(message: str, name: str) -> str | None:
    """An attribute of a message, such as `.help`, if the language in use has one."""
    bundle = _bundle_with(language(), message)
    pattern = bundle.get_message(message).attributes.get(name) if bundle else None
    return str(bundle.format_pattern(pattern)[0]) if bundle and pattern else None


def _system_locale() -> str | None:
    for variable in ("LC_ALL", "LC_MESSAGES", "LANG"):
        if name := os.environ.get(variable):
            return name
    if sys.platform == "win32":
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage())
    return locale.getlocale()[0]


@cache
def _resource(code: str, *, is_main: bool) -> ast.Resource:
    paths = sorted((files("railsim.i18n") / "locales" / code).iterdir(), key=lambda path: path.name)
    texts = (
        path.read_text(encoding="utf-8")
        for path in paths
        if path.name.endswith(".ftl") and (path.name == "main.ftl") == is_main
    )
    return FluentResource("\n".join(texts))


def _checked(file: Path) -> ast.Resource:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{file}: it is not UTF-8") from None
    resource = FluentResource(text)
    for entry in resource.body:
        if isinstance(entry, ast.Junk) and entry.span:
            line = text.count("\n", 0, entry.span.start) + 1
            raise ValueError(f"{file}:{line}: {entry.annotations[0].message}")
    return resource


def _ids_in(resources: Iterable[ast.Resource]) -> set[str]:
    entries = (entry for resource in resources for entry in resource.body)
    return {entry.id.name for entry in entries if isinstance(entry, ast.Message)}


@cache
def _bundle(code: str, *, is_main: bool) -> FluentBundle:
    return _bundle_of(code, [_resource(code, is_main=is_main)])


def _bundle_of(code: str, resources: Iterable[ast.Resource]) -> FluentBundle:
    # Isolation marks would be drawn as boxes by fonts that lack them.
    bundle = FluentBundle([code], use_isolating=False)
    for resource in resources:
        bundle.add_resource(resource)
    return bundle


def _bundle_with(code: str, message: str) -> FluentBundle | None:
    added = (bundles[code] for bundles in reversed(_added.values()))
    bundles = chain(added, (_bundle(code, is_main=is_main) for is_main in (True, False)))
    return next((bundle for bundle in bundles if bundle.has_message(message)), None)


# Fluent takes about 60 µs a message, and a HUD asks for the same few dozen every frame.
@lru_cache(maxsize=4096)
def _format(code: str, message: str, arguments: tuple[tuple[str, str | float], ...]) -> str:
    for candidate in (code, _SOURCE_LANGUAGE):
        bundle = _bundle_with(candidate, message)
        if bundle and (pattern := bundle.get_message(message).value):
            text, errors = bundle.format_pattern(pattern, dict(arguments))
            if errors:
                raise ValueError(f"message {message!r} in {candidate!r}: {errors[0]}")
            return str(text)
    raise KeyError(f"there is no message {message!r}")
