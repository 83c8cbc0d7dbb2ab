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
dialog-save-copy = Save a copy…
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
files-shipped = This file came with railsim
files-shipped-text = An update would undo your changes to { $name }, and a server may refuse you because of them. A copy in a mod of your own is safe.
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
preferences-faulty = Preferences not read
preferences-kept = { $cause }
    The editor starts with its defaults. The file is kept beside the new one as { $name }.
preferences-left = { $cause }
    The editor starts with its defaults, and leaves the file as it is.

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
number-decimal = { $typed } was read as { $read }. Write thousands without a comma.
number-whole = A whole number is needed
number-at-least = at least { $limit }
number-above = above { $limit }
number-at-most = at most { $limit }

## Models and mods

dialog-copy = Copy
studio-loading = Laying the track…
studio-day = By day
studio-night = By night
studio-frame = Show all
nodes-read = Read from node names
lods-title = Levels of detail
lods-level = LOD { $level } up to
lods-help = The nodes whose names end in this level show up to that distance from the camera.
lods-show = Show this level at any distance
lods-none = Every node shows at any distance.
workshop-copy = Copy into a mod
workshop-copy-text = { $name } lies outside every mod, so the game would not find it. It is copied into the assets of one.
workshop-home = Save in which mod?
workshop-home-text = The game finds only what lies in a mod.
dialog-next = Next
dialog-no-mod = In no mod…
workshop-mod = Mod
workshop-new-mod = New mod…
workshop-mod-id = Id of the new mod
workshop-mod-exists = There is a mod { $name } already. Choose another id.
workshop-reload = Read the mods again
panel-findings = Findings
findings-none = Nothing to object to
findings-count = Errors: { $errors } · warnings: { $warnings }
finding-no-node = The model has no node “{ $node }”
field-name = Name
field-file = File
field-node = Node
field-motion = Motion
field-axis = Axis
field-degrees = Angle
field-metres = Distance
choice-Visibility = Shows or hides
choice-Emissive = Glows
choice-Rotate = Turns
choice-Translate = Slides
