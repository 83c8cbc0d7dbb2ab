"""Mod files, the line compiler and the built-in content of railsim."""

from pathlib import Path

from railsim.content.catalogue import Character, Manifest, SceneryObject, SignalModel
from railsim.content.composition import compose
from railsim.content.diagnostics import Diagnostic, FileError, Finding
from railsim.content.files import atomic_writer, read_text, write_text
from railsim.content.line import Line, compile_line
from railsim.content.line_spec import Boundary, Composition, LineSpec
from railsim.content.rule_check import check_line
from railsim.content.source import Source
from railsim.content.specs import dumps, load_spec, loads, parse_ron, save_spec

BUILTIN_FOLDER = Path(__file__).parent / "builtin"
"""The content with ids `builtin:…`, laid out like a mod."""

__all__ = [
    "BUILTIN_FOLDER",
    "Boundary",
    "Character",
    "Composition",
    "Diagnostic",
    "FileError",
    "Finding",
    "Line",
    "LineSpec",
    "Manifest",
    "SceneryObject",
    "SignalModel",
    "Source",
    "atomic_writer",
    "check_line",
    "compile_line",
    "compose",
    "dumps",
    "load_spec",
    "loads",
    "parse_ron",
    "read_text",
    "save_spec",
    "write_text",
]
