## Fehler in einem Rauschausdruck

noise-too-long = der Text ist länger als { $count } Zeichen
noise-stray = `{ $text }` hat hier keine Bedeutung
noise-the-end = das Ende des Textes
noise-a-value = eine Zahl, ein Name oder `(`
noise-expected = erwartet wurde { $wanted }, gefunden { $found }
noise-result-is-a-vector = das Ergebnis ist ein Vec2, eine Höhe aber ein Scalar
noise-too-deep = das ist tiefer als { $count } Ebenen geschachtelt; geben Sie einem Teil einen Namen
noise-did-you-mean = ; ist `{ $name }` gemeint?
noise-unknown-variable = `{ $name }` ist bis hierher nicht definiert
noise-unknown-function = es gibt keine Funktion `{ $name }`
noise-arguments = `{ $usage }` nimmt nicht { $count ->
        [one] ein Argument
       *[other] { $count } Argumente
    }
noise-wrong-type = `{ $parameter }` von `{ $name }` muss ein { $wanted } sein, kein { $found }
noise-octaves-vary = `octaves` muss ein konstanter Ausdruck sein, dieser hängt aber von `x` ab
noise-octaves-range = `octaves` muss zwischen 0 und { $count } liegen
noise-too-many-octaves = die Rauschfunktionen haben zusammen mehr als { $count } Oktaven
noise-not-finite = das ergibt keine endliche Zahl
noise-too-many-steps = der Text hat mehr als { $count } Zahlen und Rechenschritte

## Der Abschnitt im Streckeneditor

route-section-noise = Erzeugtes Gelände
route-noise-about = Ein Rauschausdruck erzeugt das Gelände überall, wo keine Höhendaten liegen. Wählen Sie einen als Vorlage.
route-noise-mistake = Zeile { $line }, Spalte { $column }: { $text }
route-noise-save = Ausdruck speichern
route-noise-sea = Wasserspiegel
route-noise-water = Darunter Wasser
