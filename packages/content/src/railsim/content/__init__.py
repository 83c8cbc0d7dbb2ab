"""Mod files, the line compiler and the built-in content of railsim."""

from railsim.content.diagnostics import Diagnostic, FileError
from railsim.content.files import atomic_writer, read_text, write_text
from railsim.content.specs import dumps, load_spec, loads, parse_ron, save_spec

__all__ = [
    "Diagnostic",
    "FileError",
    "atomic_writer",
    "dumps",
    "load_spec",
    "loads",
    "parse_ron",
    "read_text",
    "save_spec",
    "write_text",
]
