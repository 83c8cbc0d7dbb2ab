## Menus

menu-file = Datei
menu-edit = Bearbeiten
menu-view = Ansicht
menu-help = Hilfe
menu-recent = Zuletzt geöffnet
menu-language = Sprache
command-new = Neu
command-open = Öffnen…
command-save = Speichern
command-save-as = Speichern unter…
command-quit = Beenden
command-undo = Rückgängig
command-redo = Wiederholen
command-about = Tastenkürzel und Version
command-reset-layout = Anordnung zurücksetzen
shortcut-ctrl = Strg
shortcut-shift = Umschalt
shortcut-delete = Entf
shortcut-space = Leertaste

## Dialogs

dialog-cancel = Abbrechen
dialog-close = Schließen
dialog-open = Öffnen
dialog-save = Speichern
dialog-save-as = Speichern unter…
dialog-save-copy = Kopie speichern…
dialog-discard = Verwerfen
dialog-replace = Ersetzen
dialog-reload = Neu laden
dialog-keep = Meine behalten
dialog-recover = Wiederherstellen
dialog-later = Später
editor-failed = Das hat nicht geklappt

## Files

files-untitled = Unbenannt
files-open = Datei öffnen
files-save = Speichern unter
files-name = Dateiname
files-up = Übergeordneter Ordner
files-home = Persönlicher Ordner
files-waiting = Bitte im Dateidialog des Systems wählen.
files-exists = { $name } gibt es schon.
files-missing = { $name } gibt es nicht.
files-saved = { $name } gespeichert
files-unsaved = Änderungen speichern?
files-unsaved-text = Die Änderungen an { $name } gehen verloren, wenn sie nicht gespeichert werden.
files-shipped = Diese Datei gehört zu railsim
files-shipped-text = Ein Update würde die Änderungen an { $name } verwerfen, und ein Server kann ihretwegen den Beitritt ablehnen. Eine Kopie in einem eigenen Mod ist sicher.
files-not-saved = Nicht gespeichert
files-not-saved-text = { $cause }
    Ihre Arbeit ist noch da, und die Datei ist unverändert.
files-changed = Datei wurde geändert
files-changed-text = Ein anderes Programm hat { $name } geändert. Das Neuladen lässt sich rückgängig machen.
files-conflict-text = { $name } ist nicht mehr so, wie dieser Editor die Datei zuletzt gelesen oder geschrieben hat. Beim Ersetzen geht ihr jetziger Inhalt verloren.
files-recover = Ungespeicherte Arbeit wiederherstellen?
files-recover-text = Der Editor endete mit ungespeicherten Änderungen an { $name }. Es gibt eine Kopie von { $time }.
files-autosave-failed = Keine Sicherungskopie: { $cause }
preferences-faulty = Einstellungen nicht gelesen
preferences-kept = { $cause }
    Der Editor startet mit seinen Vorgaben. Die Datei bleibt neben der neuen als { $name } erhalten.
preferences-left = { $cause }
    Der Editor startet mit seinen Vorgaben und lässt die Datei, wie sie ist.
files-unknown-keys = Unbekannte Schlüssel bleiben in der Datei ({ $count }): { $first }

## Forms

edit-change = { $what } ändern
editor-add = Hinzufügen
editor-remove = Entfernen
editor-up = Nach oben
editor-page = Seite
editor-search = Suchen
editor-stop = Anhalten
editor-nothing = Keine Einträge
number-expected = Das ist keine Zahl
number-decimal = { $typed } wurde als { $read } gelesen. Tausender bitte ohne Punkt schreiben.
number-whole = Hier muss eine ganze Zahl stehen
number-at-least = mindestens { $limit }
number-above = über { $limit }
number-at-most = höchstens { $limit }

## Models and mods

dialog-copy = Kopieren
studio-loading = Das Gleis wird verlegt…
studio-day = Bei Tag
studio-night = Bei Nacht
studio-frame = Alles zeigen
nodes-read = Aus Knotennamen lesen
lods-title = Detailstufen
lods-level = LOD { $level } bis
lods-help = Die Knoten, deren Name auf diese Stufe endet, erscheinen bis zu diesem Abstand von der Kamera.
lods-show = Diese Stufe bei jedem Abstand zeigen
lods-none = Jeder Knoten erscheint bei jedem Abstand.
workshop-copy = In einen Mod kopieren
workshop-copy-text = { $name } liegt außerhalb aller Mods, das Spiel fände die Datei nicht. Sie wird in den Ordner assets eines Mods kopiert.
workshop-home = In welchem Mod speichern?
workshop-home-text = Das Spiel findet nur, was in einem Mod liegt.
dialog-next = Weiter
dialog-no-mod = Ohne Mod…
workshop-mod = Mod
workshop-new-mod = Neuer Mod…
workshop-mod-id = Kennung des neuen Mods
workshop-mod-exists = Einen Mod { $name } gibt es schon. Bitte eine andere Kennung wählen.
workshop-reload = Mods neu einlesen
panel-findings = Befunde
findings-none = Keine Beanstandungen
findings-count = Fehler: { $errors } · Warnungen: { $warnings }
finding-no-node = Das Modell hat keinen Knoten „{ $node }“
field-name = Name
    .help = Unter diesem Namen erscheint es.
field-file = Datei
    .help = Pfad im Mod, mit dem Ordner des Mods voran.
field-node = Knoten
    .help = Name eines Knotens im Modell.
field-motion = Bewegung
    .help = Was der Knoten mit dem Wert macht.
field-axis = Achse
    .help = X, Y und Z im System des Knotens.
field-degrees = Winkel
    .help = Beim Wert 1.
field-metres = Weg
    .help = Beim Wert 1.
choice-Visibility = Zeigt oder verbirgt
choice-Emissive = Leuchtet
choice-Rotate = Dreht sich
choice-Translate = Verschiebt sich
