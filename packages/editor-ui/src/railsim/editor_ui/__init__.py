"""The shell that railsim's editors share."""

from railsim.editor_ui import charts, fields, theme, widgets
from railsim.editor_ui.dialogs import Answer, Dialog
from railsim.editor_ui.document import ChangedOnDiskError, Document
from railsim.editor_ui.editor import Command, Editor, Panel, Place
from railsim.editor_ui.forms import Entry, Form
from railsim.editor_ui.gui import Point
from railsim.editor_ui.jobs import Job, StoppedError
from railsim.editor_ui.numbers import parse_number, spell_number
from railsim.editor_ui.program import editor_parser, run_editor
from railsim.editor_ui.shell import Shell
from railsim.editor_ui.values import ValuePath, appended, removed, replaced, value_at
from railsim.editor_ui.viewport import Surface, View, Viewport, overlay
from railsim.editor_ui.window import Button

__all__ = [
    "Answer",
    "Button",
    "ChangedOnDiskError",
    "Command",
    "Dialog",
    "Document",
    "Editor",
    "Entry",
    "Form",
    "Job",
    "Panel",
    "Place",
    "Point",
    "Shell",
    "StoppedError",
    "Surface",
    "ValuePath",
    "View",
    "Viewport",
    "appended",
    "charts",
    "editor_parser",
    "fields",
    "overlay",
    "parse_number",
    "removed",
    "replaced",
    "run_editor",
    "spell_number",
    "theme",
    "value_at",
    "widgets",
]
