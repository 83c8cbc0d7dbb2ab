## Warum etwas nicht gebaut werden kann

edit-points-too-close = Ein Gleis braucht zwei oder mehr Punkte mit mindestens { $distance } m Abstand.
build-too-far = Weiter als { $distance } km vom Ursprung kann nicht gebaut werden.
build-water = Wasser ist im Weg.
build-uneven = Der Boden ist hier zu steil.
build-in-the-way = { $kind ->
        [Town] Ein Ort
       *[other] Ein Gebäude
    } ist im Weg.
build-track-in-the-way = Ein Gleis ist im Weg.
build-crosses-track = Gleise können sich nicht kreuzen. Enden Sie auf dem Gleis, dann entsteht eine Weiche.
build-station-in-the-way = Das würde in den Bahnhof { $name } einschneiden.
build-train-in-the-way = Zug { $train } steht auf diesem Gleis.
build-needs-track = Zeigen Sie auf ein Gleis.
build-needs-deposit = Ein Bergwerk muss auf einem Erz- oder Kohlevorkommen stehen.
build-needs-station = Das muss neben einem Bahnhof stehen.
build-no-towns = Orte können nicht gebaut werden.
build-station-too-short = Ein Bahnhof braucht { $length } m Gleis ohne Weiche.
build-signal-in-the-way = Ein Signal oder ein Bahnhof ist zu nah.
build-signal-too-near = Ein Signal braucht { $distance } m Abstand zu Weichen und Prellböcken.
build-bad-name = Ein Bahnhof braucht einen eigenen Namen mit höchstens { $count } Zeichen.
build-belt-ends = Ein Band führt von einem Gebäude zu einem anderen oder zu einem Ort.
build-belt-flows = Diese beiden haben nichts füreinander.
build-belt-exists = Diese beiden verbindet schon ein Band.
build-belt-too-long = Ein Band reicht höchstens { $length } m weit. Für mehr gibt es Züge.
build-nothing-there = Dort ist nichts.
build-nothing-to-undo = Es gibt nichts rückgängig zu machen.
build-nothing-to-export = Verlegen Sie zuerst ein Gleis.
build-no-room-for-train = Hier ist kein Platz für den Zug.
build-train-too-long = Ein Zug darf { $length } m lang sein, damit er in einen Bahnhof passt.
build-way-taken = Dieses Gleis gehört gerade einem anderen Zug.
build-no-switch-ahead = Voraus liegt keine Weiche.
build-switch-too-near = Die Weiche ist zu nah, um noch umzulaufen.
build-no-such-train = es gibt keinen Zug `{ $train }`
build-no-such-station = es gibt keinen Bahnhof `{ $name }`
build-bad-seed = ein Startwert ist eine ganze Zahl von 0 bis { $most }
build-bad-size = eine Welt ist endlos (0) oder { $least } bis { $most } m breit
build-not-a-world = das ist keine Welt des freien Bauens
build-newer-format = die Datei hat Format { $found }, dieses railsim liest bis { $known }; bitte aktualisieren
build-damaged = der Inhalt ist beschädigt ({ $reason })
