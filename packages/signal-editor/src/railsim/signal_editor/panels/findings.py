"""What is wrong with the signal. A click selects the item."""

from typing import TYPE_CHECKING

from railsim.editor_ui import widgets

if TYPE_CHECKING:
    from railsim.signal_editor.editor import SignalEditor


def draw(editor: "SignalEditor") -> None:
    faults = editor.faults
    clicked = widgets.finding_list("finding", [(one.is_error, one.text, False) for one in faults])
    if clicked is not None and (fault := faults[clicked]).key:
        editor.selected = fault.key, fault.number
        editor.shell.docking.show(f"panel-{fault.key}")
