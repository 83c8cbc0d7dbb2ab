## Menus

menu-file = File
menu-edit = Edit
menu-view = View
menu-help = Help
menu-recent = Open recent
menu-language = Language
command-new = New
command-open = Open…
command-save = Save
command-save-as = Save as…
command-quit = Quit
command-undo = Undo
command-redo = Redo
command-about = Shortcuts and version
command-reset-layout = Reset layout
shortcut-ctrl = Ctrl
shortcut-shift = Shift
shortcut-delete = Del
shortcut-space = Space

## Dialogs

dialog-cancel = Cancel
dialog-close = Close
dialog-open = Open
dialog-save = Save
dialog-save-as = Save as…
dialog-discard = Discard
dialog-replace = Replace
dialog-reload = Reload
dialog-keep = Keep mine
dialog-recover = Recover
dialog-later = Later
editor-failed = That did not work

## Files

files-untitled = Untitled
files-open = Open a file
files-save = Save as
files-name = File name
files-up = Parent folder
files-home = Home folder
files-waiting = Choose in the system's file dialog.
files-exists = { $name } exists already.
files-missing = There is no { $name }.
files-saved = Saved { $name }
files-unsaved = Save your changes?
files-unsaved-text = The changes to { $name } are lost unless you save them.
files-not-saved = Not saved
files-not-saved-text = { $cause }
    Your work is still here, and the file is as it was.
files-changed = Changed on disk
files-changed-text = Another program has changed { $name }. Reloading can be undone.
files-conflict-text = { $name } is not as this editor last read or wrote it. Replacing it loses what is in it now.
files-recover = Recover unsaved work?
files-recover-text = The editor ended with unsaved changes to { $name }. There is a copy from { $time }.
files-autosave-failed = No recovery copy: { $cause }
files-unknown-keys = Unknown keys stay in the file ({ $count }): { $first }

## Forms

edit-change = change { $what }
editor-add = Add
editor-remove = Remove
editor-up = Move up
editor-page = Page
editor-search = Search
editor-stop = Stop
editor-nothing = Nothing here
number-expected = This is not a number
number-whole = A whole number is needed
number-at-least = at least { $limit }
number-above = above { $limit }
number-at-most = at most { $limit }
