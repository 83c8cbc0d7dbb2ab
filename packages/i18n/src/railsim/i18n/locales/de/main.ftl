## Numbers and units

tenths = { NUMBER($value, minimumFractionDigits: 1, maximumFractionDigits: 1) }
percent = { $value } %
percent-automatic = { $value } % auto
metres = { $value } m
kilometres = { NUMBER($value, minimumFractionDigits: 1, maximumFractionDigits: 1) } km
kmh = { $value } km/h
unit-kmh = km/h
bar = { NUMBER($value, minimumFractionDigits: 1, maximumFractionDigits: 1) } bar
kilonewtons = { $value } kN
kilovolts = { NUMBER($value, minimumFractionDigits: 1, maximumFractionDigits: 1) } kV
kilowatts = { $value } kW
amperes = { $value } A
rpm = { $value } 1/min

## What the railway tells the player

notice-arrived = { $train } ist angekommen.
notice-day-over = Der Betriebstag ist zu Ende.
notice-taken-over = Sie fahren jetzt { $train }.
notice-handed-over = Ein anderer Triebfahrzeugführer übernimmt { $train }.
notice-secured = { $train } hat keine Leistung und wird gesichert abgestellt.
notice-refused = { $reason ->
    [NotAtTheDesk] Ein Zug wird am Führerpult übernommen, nicht von außen.
    [OutOfService] { $train } ist außer Betrieb.
    [NoTraction] { $train } hat kein Triebfahrzeug.
    [Taken] { $train } wird schon von jemand anderem gefahren.
    [NotTheScenarios] In einem Szenario können Sie nur dessen eigenen Zug fahren.
   *[NotDriving] Sie fahren gerade keinen Zug.
    }
notice-order-refused = { $reason ->
    [RouteInUse] Fahrstraße { $subject } vom selben Signal ist eingestellt
    [SignalHeld] Signal { $subject } ist zum Schutz einer anderen Fahrstraße auf Halt verschlossen
    [SectionReserved] Abschnitt { $subject } gehört zu einer anderen Fahrstraße
    [SectionOccupied] Abschnitt { $subject } ist besetzt
    [FlankSignalInUse] Signal { $subject }, das Flankenschutz geben müsste, hat eine Fahrstraße
    [SwitchLocked] die Weiche an Knoten { $subject } ist durch eine Fahrstraße verschlossen
    [SwitchOccupied] auf der Weiche an Knoten { $subject } steht ein Zug
    [Contradictory] Fahrstraße { $subject } braucht eine Weiche in beiden Lagen
    [NotSet] Fahrstraße { $subject } ist nicht eingestellt
    [Entered] ein Zug ist in Fahrstraße { $subject } eingefahren
    [OutOfService] Zug { $subject } ist außer Betrieb
    [NoSuchWeather] das Wetter { $subject } gibt es nicht
    [DayKeepsTheClock] der Betriebstag { $subject } läuft nach der Uhr; beginnen Sie ihn zu einer anderen Zeit
    [TrainKeepsTheClock] Zug { $subject } fährt nach einem Tagesfahrplan; beginnen Sie zu einer anderen Zeit
   *[NoWorking] Zug { $subject } hat keine Leistung
    }
notice-shunter = { $answer ->
    [Coupled] Gekuppelt.
    [Uncoupled] Entkuppelt.
    [NoCoupler] Dort ist keine Kupplung, die sich lösen lässt.
    [IncompatibleCouplers] Die Kupplungen passen nicht zusammen.
    [Moving] Beide Teile müssen stillstehen.
    [TooFast] Zu schnell zum Kuppeln.
    [NothingInReach] Nichts in Reichweite, woran sich kuppeln ließe.
    [SameTrain] Ein Zug lässt sich nicht mit sich selbst kuppeln.
    [TooLong] Der Zug würde zu lang.
   *[NoTrain] Der Zug ist außer Betrieb.
    }
notice-collision = Zug { $train } hatte einen Aufprall mit { $speed } km/h.
notice-stall = Zug { $train } kommt bei { $place } nicht weiter: { $cause ->
    [Signal] Signal { $subject } bleibt auf Halt.
    [Train] Zug { $subject } steht im Weg.
    [Switch] Die Weiche an Knoten { $subject } liegt falsch.
    [TrackEnd] Das Gleis endet.
    [NoTraction] Keine Zugkraft ({ $subject }).
    [Gradient] Der Zug ist zu schwer für die Steigung von { $subject } ‰.
    [NoShuntingWay] Der Fahrweg zum Rangieren ist nicht frei.
   *[Brakes] Der Zug ist zu schwer zum Anfahren, oder seine Bremsen lösen nicht.
    }

## Starting and pausing

unused-mods-have-faults = { $count ->
        [one] Ein Fehler steckt
       *[other] { $count } Fehler stecken
    } in Mods, die diese Fahrt nicht nutzt. Einzelheiten: { $command }
loading-compiling = Die Simulation wird übersetzt. Das dauert etwa eine Minute und bleibt für spätere Starts erhalten.
loading-compiling-rest = Teile, die bisher kein Start brauchte, werden übersetzt. Das dauert einige Sekunden.
loading-world = Die Strecke wird aufgebaut …
hint-keys = { $key } zeigt die Tastenbelegung.
pause-title = Pause
outcome-success = Fahrt beendet: { $score } Punkte
outcome-failure = Fahrt gescheitert: { $score } Punkte

## Editing a line

edit-end-not-open = An dieses Ende schließt schon ein Gleis an.
edit-too-short = Das Gleis muss mindestens 1 m lang sein und nach vorn führen.
edit-too-tight = Der Bogen wäre enger als { $radius } m. Er braucht mehr Platz.
edit-behind = Dieser Punkt liegt hinter dem Gleisende.
edit-no-way = Zwischen diese Enden passt kein knickfreies Gleis.
edit-radius-unfit = Dieser Radius passt nicht zwischen die Enden. Einen kleineren wählen, oder 0.
edit-at-a-joint = Dort endet das Gleis schon.
edit-no-room-for-turnout = Eine Weiche braucht 1 m Abstand zu einer Weiche oder einem offenen Ende.
edit-not-same-spot = Diese Enden treffen sich nicht.
edit-too-steep = Ein Gleis würde steiler als { $grade } ‰.
edit-too-close = Parallele Gleise brauchen mindestens { $spacing } m Abstand.
edit-not-parallel = Dort liegt kein ausreichend langes Parallelgleis in 2,5 bis 30 m Abstand.
edit-point-exists = Dort wechselt die Neigung schon.
edit-outside-envelope = Das liegt außerhalb der Modulhülle. Sie lässt sich unter Modul erweitern.
edit-line-is-nowhere = Diese Strecke hat noch keinen Ort. Sie braucht eine Modulhülle oder ein Gleis.
edit-too-many-trees = Das wären mehr als { $count } Bäume. Weniger umfahren oder als Waldfläche anlegen.
fix-delete = Löschen
fix-magnets = Magnete setzen
fix-link = Mit dem nächsten Hauptsignal verknüpfen
fix-name = { $name } nennen
fix-addons = Zusatzsignale entfernen
fix-routes = Fahrstraßen ableiten
fix-stabling = Zum Abstellgleis machen
fix-use = { $name } verwenden
fix-conductor = Linienleiter verlegen
fix-gap = Lücke schließen
fix-envelope = Hülle erweitern
fix-onto-track = Auf das Gleis schieben
edit-too-long = Höchstens { $length } km auf einmal verlegen.
edit-no-path = Von der einen Stelle führt kein Gleis zur anderen.
edit-loop-too-short = Mit diesen Weichen braucht ein Überholgleis mindestens { $length } m.

## The desk

desk-pipe = Hauptluftleitung
desk-cylinder = Bremszylinder
desk-throttle = Fahrschalter
desk-valve = Führerbremsventil
desk-direct = Zusatzbremse
desk-effort = Zugkraft
desk-reverser = Richtung
desk-afb = AFB
desk-distance = Weg
valve-fill = Füllen
valve-release = Fahrt
valve-lap = Abschluss
valve-service = −{ NUMBER($value, minimumFractionDigits: 1, maximumFractionDigits: 1) } bar
valve-emergency = Schnellbr.
reverser-forward = Vorwärts
reverser-neutral = Null
reverser-back = Rückwärts
afb-off = aus ({ $value })

## Train protection. The lamps keep the legends of a German cab in every language.

system-lzb = LZB
system-gnt = GNT
lamp-pzb_befehl = Befehl
lamp-pzb_500hz = 500
lamp-pzb_1000hz = 1000
lamp-sifa = Sifa
lamp-lzb_b = B
lamp-lzb_ue = Ü
lamp-lzb_g = G
lamp-lzb_s = S
lamp-lzb_h = H
lamp-lzb_ende = Ende
lamp-lzb_e40 = E40
lamp-lzb_v40 = V40
lamp-lzb_stoerung = Stör
lamp-gnt_bereit = Ein
lamp-gnt_ue = Ü
lamp-gnt_b = B
lamp-gnt_stoerung = Stör
mfa-permitted = v-soll
mfa-target = v-ziel
mfa-distance = Zielweg, m
gnt-permitted = GNT
function-test = Prüflauf der Zugbeeinflussung
warning-sifa = Sifa! { $key } drücken
warning-protection = Zugbeeinflussung warnt: Geschwindigkeit und Leuchtmelder prüfen
forced-braking = Zwangsbremsung
overspeed = { $speed } km/h, erlaubt { $limit }
cause-NotAcknowledged = 1000-Hz-Beeinflussung nicht rechtzeitig bestätigt
cause-Curve1000Hz = 1000-Hz-Überwachungskurve: { overspeed }
cause-Check1000Hz = 1000-Hz-Geschwindigkeitsprüfung: { overspeed }
cause-Restrictive1000Hz = Restriktive 1000-Hz-Überwachung: { overspeed }
cause-StartProgramme = Startprogramm: { overspeed }
cause-Curve500Hz = 500-Hz-Überwachungskurve: { overspeed }
cause-Check500Hz = 500-Hz-Geschwindigkeitsprüfung: { overspeed }
cause-Restrictive500Hz = Restriktive 500-Hz-Überwachung: { overspeed }
cause-ReleasedBefore500Hz = 500-Hz-Beeinflussung nach unzulässiger Befreiung
cause-Magnet2000Hz = 2000-Hz-Beeinflussung: Halt zeigendes Signal überfahren
cause-OverrideSpeed = Befehl 40: { overspeed }
cause-TopSpeed = PZB-Höchstgeschwindigkeit: { overspeed }
cause-Sifa = Sifa nicht bedient
cause-LzbOverspeed = LZB: { overspeed }
cause-LzbStopOverrun = LZB-Halt überfahren
cause-LzbEndNotAcknowledged = LZB-Ende nicht rechtzeitig bestätigt
cause-LzbFailureNotAcknowledged = LZB-Übertragungsausfall nicht rechtzeitig bestätigt
cause-LzbFailureSpeed = LZB-Übertragungsausfall: { overspeed }
cause-GntOverspeed = GNT: { overspeed }
cause-PowerLoss = Batterie während der Fahrt ausgeschaltet
recovery-StopAndRelease = Stillstand abwarten, dann Freitaste drücken ({ $key })
recovery-SlowDown = Sie endet von selbst unter der erlaubten Geschwindigkeit
recovery-OperateSifa = Sifa bedienen ({ $key })
recovery-StopAndOverride = Stillstand abwarten, Befehlstaste drücken ({ $key }) und auf Sicht weiterfahren
recovery-StopAndPowerUp = Stillstand abwarten, dann Batterie einschalten ({ $key })

## Why the train cannot pull

no-traction = Traktionssperre: { $reason }
block-NoDrive = der Zug hat keinen Antrieb
block-BatteryOff = Batterie aus ({ $key })
block-BatteryFlat = Batterie leer
block-PantographDown = Stromabnehmer nicht gehoben ({ $key })
block-NoLineVoltage = keine Fahrdrahtspannung
block-NeutralSection = Schutzstrecke
block-WrongSupply = falsches Stromsystem
block-MainSwitchOpen = Hauptschalter aus ({ $key })
block-EngineStopped = Dieselmotor steht ({ $key })
block-LowSteam = Kesseldruck zu niedrig
block-OtherPowerSource = andere Antriebsart gewählt ({ $key })
block-Overheated = Antrieb überhitzt
block-EmergencyBrake = Schnellbremsung oder Hauptluftleitung entlüftet ({ $key })
block-TrainProtection = nach der Zwangsbremsung Fahrschalter auf null ({ $key })
block-DoorsOpen = Türen nicht verriegelt ({ $key })
block-ReverserNeutral = Richtungsschalter steht auf null ({ $key })

## The run and the line ahead

journey-on-time = pünktlich
journey-late = +{ $minutes } min
journey-autopilot = Autopilot
journey-platform = Gleis { $name }
journey-score = Punkte
ahead-limit = Geschwindigkeit
ahead-signal = Signal { $name }
ahead-block = LZB-Halt
ahead-train = Zug voraus
ahead-track-end = Gleisende

## Systems

annunciator-battery = Batterie
annunciator-pantograph = Stromabnehmer
annunciator-main-switch = Hauptschalter
annunciator-compressor = Luftpresser; blau, solange er läuft
annunciator-parking-brake = Feststellbremse
annunciator-sanding = Sanden
annunciator-doors = Türen
annunciator-lights = Spitzensignal
annunciator-slip = Schleudern oder Gleiten
annunciator-hot = Antrieb zu heiß
row-wire = Fahrdraht
row-motor-current = Motorstrom
row-power = Leistung
row-notch = Fahrstufe
row-engine = Dieselmotor
row-fill = Füllung
row-gear = Gang
row-boiler = Kessel
row-blowing-off = Kessel bläst ab
row-water-glass = Wasserstand
row-fire = Feuer
row-cutoff = Steuerung
row-injectors = Strahlpumpen an
row-power-source = Antriebsart
row-handle = Fahrhebel { $number }
source-electric = Elektrisch
source-diesel = Diesel
source-steam = Dampf
engine-starting = startet
engine-stopped = steht
gear-shunting = { $number }, Rangiergang
doors-released = freigegeben
doors-locked = verriegelt
open = offen
shut = zu

## The key sheet

keys-title = Tastenbelegung
keys-annunciators = Leuchtmelder
keys-softkeys = Displaytasten
group-driving = Fahren
group-brakes = Bremsen
group-protection = Zugbeeinflussung
group-steam = Dampflok
group-machine = Maschine
group-cab = Türen und Führerraum
group-view = Ansicht
action-throttle-up = Fahrschalter auf
action-throttle-down = Fahrschalter ab, unter null E-Bremse
action-throttle-zero = Fahrschalter auf null
action-reverser-forward = Richtung vorwärts
action-reverser-back = Richtung rückwärts
action-reverser-neutral = Richtung null
action-afb = AFB ein oder aus
action-afb-down = AFB 10 km/h langsamer
action-afb-up = AFB 10 km/h schneller
action-sanding = Sanden
action-horn = Signalhorn
action-brake-less = Führerbremsventil: lösen
action-brake-more = Führerbremsventil: bremsen
action-brake-lap = Abschlussstellung
action-brake-emergency = Schnellbremsung
action-brake-fill = Füllstellung
action-direct-brake-more = Zusatzbremse anlegen
action-direct-brake-less = Zusatzbremse lösen
action-brake-release = Lokbremse auslösen
action-parking-brake = Feststellbremse
action-ep-brake = ep-Bremse ein oder aus
action-emergency-valve = Notbremsventil
action-sifa = Sifa
action-pzb-acknowledge = PZB Wachsam
action-pzb-exempt = PZB Frei
action-pzb-override = PZB Befehl
action-train-type = Zugart O, M, U
action-lzb-takeover = LZB Übernahme
action-lzb-end = LZB Ende
action-lzb-test = LZB Prüflauf
action-sifa-isolation = Störschalter Sifa
action-pzb-isolation = Störschalter PZB
action-lzb-isolation = Störschalter LZB
action-gnt-isolation = Störschalter GNT
action-battery = Batterie
action-pantograph = Stromabnehmer
action-main-switch = Hauptschalter
action-compressor = Luftpresser
action-engine-start = Dieselmotor starten
action-engine-stop = Dieselmotor abstellen
action-power-source = Antriebsart
action-road-gear = Rangier- oder Streckengang
action-cab-end = Führerraum wechseln
action-handle-1-up = Fahrhebel 1 auf
action-handle-1-down = Fahrhebel 1 ab
action-handle-2-up = Fahrhebel 2 auf
action-handle-2-down = Fahrhebel 2 ab
action-handle-3-up = Fahrhebel 3 auf
action-handle-3-down = Fahrhebel 3 ab
action-doors-left = Türen links freigeben
action-doors-right = Türen rechts freigeben
action-doors-close = Türen schließen
action-couple = Ankuppeln
action-uncouple = Hinter dem Fahrzeug abkuppeln
action-headlights = Spitzensignal
action-cab-light = Führerraumlicht
action-instruments-dimmer = Instrumente dunkler
action-instruments-brighter = Instrumente heller
action-wipers = Scheibenwischer
action-cutoff-up = Steuerung auslegen
action-cutoff-down = Steuerung zurücknehmen
action-auto-cutoff = Steuerung automatisch
action-auto-fireman = Automatischer Heizer
action-shovel = Kohle schaufeln
action-firehole = Feuertür
action-blower = Bläser
action-damper = Luftklappe
action-injector-left = Strahlpumpe links
action-injector-right = Strahlpumpe rechts
action-camera-cab = Führerstand
action-camera-outside = Außenansicht
action-camera-lineside = An der Strecke
action-look-left = Nach links sehen
action-look-right = Nach rechts sehen
action-look-up = Nach oben sehen
action-look-down = Nach unten sehen
action-zoom-in = Näher
action-zoom-out = Weiter weg
action-key-sheet = Tastenübersicht
action-hud-step = Anzeige: voll, knapp, aus
action-pause = Pause
action-camera-fly = Fliegen oder wieder landen
action-diagnostics = Diagnose
action-console = Konsole
action-mods = Mods
action-map = Karte und Disposition
action-autopilot = An den Autopiloten übergeben
action-time-faster = Zeit schneller
action-time-slower = Zeit langsamer
action-rewind = 30 s zurückspulen
action-quick-save = Schnellspeichern
action-quick-load = Schnellladen
action-lever-throttle = Fahrschalter
action-lever-brake-valve = Führerbremsventil
action-lever-direct-brake = Zusatzbremse
group-game = Spiel
softkey = Displaytaste { $number }
unbound = nicht belegt
numpad = Num { $key }
key-Shift = Umschalt
key-Ctrl = Strg
key-Space = Leertaste
key-Enter = Eingabe
key-Backspace = Rück
key-CapsLock = Feststell
key-Insert = Einfg
key-Delete = Entf
key-Home = Pos1
key-End = Ende
key-PageUp = Bild ↑
key-PageDown = Bild ↓
key-DPadUp = Kreuz ↑
key-DPadDown = Kreuz ↓
key-DPadLeft = Kreuz ←
key-DPadRight = Kreuz →
key-LeftStickX = Stick links ← →
key-LeftStickY = Stick links ↑ ↓
key-RightStickX = Stick rechts ← →
key-RightStickY = Stick rechts ↑ ↓

## The menus

tagline = Deutsche Eisenbahn, nach Vorschrift
verb-continue = Fortsetzen
verb-drive = Fahren
verb-free-build = Freies Bauen
verb-load = Laden
verb-mods = Mods
verb-settings = Einstellungen
verb-quit = Beenden
verb-resume = Weiter
verb-save = Speichern
verb-map = Karte
verb-debrief = Auswertung
verb-main-menu = Zurück zum Hauptmenü
hint-select = Auswählen
hint-change = Ändern
hint-confirm = Bestätigen
hint-remove = Entfernen
hint-toggle = Ein oder aus
hint-back = Zurück
answer-ok = OK
answer-cancel = Abbrechen
answer-reset = Zurücksetzen
problem-title = Das hat nicht geklappt
switched-on = Ein
switched-off = Aus
count = { $value }
hundredths = { NUMBER($value, minimumFractionDigits: 2, maximumFractionDigits: 2) }
tonnes = { $value } t
per-mille = { $value } ‰
date = { $day }. { $month ->
    [1] Januar
    [2] Februar
    [3] März
    [4] April
    [5] Mai
    [6] Juni
    [7] Juli
    [8] August
    [9] September
    [10] Oktober
    [11] November
   *[12] Dezember
    } { $year }

## Choosing a run

step-run = Fahrt
step-line = Strecke
step-loco = Fahrzeug
step-setup = Datum und Wetter
runs-lessons = Fahren lernen
runs-any-line = Auf einer Strecke Ihrer Wahl
runs-free = Freie Fahrt
runs-free-help = Kein Fahrplan und kein Auftrag. Wählen Sie Strecke und Fahrzeug und fahren Sie mit fünf Wagen los.
runs-scenario = Szenario
setup-start = Dienst beginnen
setup-help = Sie nehmen zwei Minuten vor der Abfahrt Platz. Der übrige Fahrplan des Tages läuft um Sie herum.
setup-date = Es bestimmt die Jahreszeit und den Stand der Sonne. Mit Umschalt springt das Datum um 30 Tage.
setup-weather = Dynamisches Wetter wechselt über den Tag und ist am selben Datum gleich. Jedes andere bleibt, wie es ist.
by-radio = Durchsage
meta-class = Baureihe { $value }
meta-built = Baujahr { $value }
meta-epoch = Epoche { $value }
meta-author = Modell von { $value }
fact-period = Dargestellte Zeit
line-fictional = Eine erfundene Strecke.
fact-track-length = Gleislänge
fact-line-speed = Streckenhöchstgeschwindigkeit
fact-gradient = Größte Neigung
fact-signals = Signale
fact-wired = Elektrifiziert
fact-mass = Masse
fact-length = Länge
fact-top-speed = Höchstgeschwindigkeit
fact-drive = Antrieb
fact-brake = Bremsstellung und -gewicht
fact-start = Beginn
fact-date = Datum
fact-weather = Wetter
fact-train = Zug
fact-events = Ereignisse
fact-departure = Abfahrt
fact-arrival = Ankunft
fact-clock = Zeit in der Fahrt
fact-written = Gespeichert
fact-author = Autor
fact-depends = Benötigt
fact-lines = Strecken
fact-vehicles = Fahrzeuge
fact-scenarios = Szenarien
fact-objects = Objekte
drive-CurveDrive = Zugkraftkennlinie
drive-TapChanger = Elektrisch, Schaltwerk
drive-Converter = Elektrisch, Drehstrom
drive-Diesel = Diesel
drive-Steam = Dampf
weather-dynamic = Dynamisch
weather-Clear = Klar
weather-Cloudy = Wolkig
weather-Overcast = Bedeckt
weather-Fog = Nebel
weather-Drizzle = Nieselregen
weather-Rain = Regen
weather-Storm = Sturm
weather-Thunderstorm = Gewitter
weather-Sleet = Schneeregen
weather-Snow = Schnee
weather-Blizzard = Schneesturm
weather-Hail = Hagel
weather-Frost = Frost

## Loading, saving and what the game tells the player

loading-reading = Strecke und Züge werden gelesen…
loading-kernels = Die Simulation wird geladen…
loading-scenery = Die Landschaft wird gebaut…
tip-sifa = Die Sifa will alle 30 Sekunden bedient werden: [{ $Sifa }].
tip-rewind = Am Bahnsteig vorbeigerutscht? [{ $Rewind }] bringt Sie 30 Sekunden zurück.
tip-map = [{ $Map }] öffnet die Karte, auf der Sie Fahrstraßen stellen und Züge zurückhalten können.
tip-brake = Die Druckluftbremse greift erst nach Sekunden und löst noch langsamer. Bremsen Sie früh und sanft mit [{ $BrakeMore }].
saved-manual = Spielstand
saved-quick = Schnellspeicherung
saved-auto = Automatisch
saves-none = Noch nichts gespeichert
saves-delete = Löschen
saves-delete-question = Diesen Spielstand löschen?
told-saved = { $kind ->
    [auto] Automatisch gespeichert.
   *[other] Gespeichert.
    }
told-no-quick-save = Es gibt noch keine Schnellspeicherung. { $key } legt eine an.
told-installed = { $name } ist installiert.
told-next-run = Das gilt ab der nächsten Fahrt.
told-taken = { $key } wurde von „{ $name }“ entfernt.
time-rate = Die Zeit läuft mit { $rate }×.
rewound = Um { $seconds } s zurückgespult.
autopilot-on = Der Autopilot fährt.
autopilot-off = Sie fahren selbst.
autopilot-has-it = Der Autopilot fährt. Mit { $key } übernehmen Sie.
flying = Flug: { $keys } bewegen, Umschalt beschleunigt, das Mausrad stellt das Tempo.

## Mods

mods-installed = Installiert
mods-install = Mod installieren
mods-drop = Eine .crails-Datei in dieses Fenster ziehen
mods-install-help = Ein Mod kommt als .crails-Datei. Ziehen Sie sie in dieses Fenster oder legen Sie sie in { $downloads }, dann erscheint sie hier. Entpackt wird nach { $folder }.
mods-replace = Ersetzen
mods-replace-question = Den installierten Mod ersetzen?
mods-more-problems = Und { $count } weitere. railsim-mod check nennt alle.

## Settings

section-controls = Steuerung
section-gameplay = Spiel
section-graphics = Grafik
section-audio = Ton
settings-reset = Einstellungen zurücksetzen
settings-reset-help = Alle Einstellungen kehren zur Vorgabe zurück. Die Tastenbelegung bleibt.
settings-file = Änderungen gelten sofort und stehen in { $file }.
settings-broken-line = { $file }:{ $line }: diese Zeile ist kein TOML und wird übergangen
settings-refused = { $file }: { $entry } wird nicht verstanden, es gilt die Vorgabe
language-of-the-system = Wie das System
no-limit = Unbegrenzt
every-minutes = Alle { $minutes } min
choice-Low = Niedrig
choice-Medium = Mittel
choice-High = Hoch
choice-Off = Aus
choice-Fxaa = FXAA
choice-Smaa = SMAA
choice-Msaa = MSAA
choice-Fsr = Temporal
choice-Full = Vollständig
choice-Reduced = Reduziert
choice-Windowed = Fenster
choice-Borderless = Randlos
choice-Fullscreen = Vollbild
setting-language = Sprache
setting-language-help = Die Sprache der Menüs, der Anzeige und der Szenarien. Ist TRAINSIM_LANG gesetzt, gilt stattdessen dessen Wert.
setting-hud = Anzeige
setting-hud-help = Reduziert bleiben Pult, Leuchtmelder und Meldungen. Aus ist für Fotos.
setting-look_speed = Blickgeschwindigkeit
setting-look_speed-help = Wie schnell Maus und rechter Stick den Blick drehen.
setting-autosave_minutes = Automatisch speichern
setting-autosave_minutes-help = Die Fahrt wird auch gespeichert, wenn Sie sie verlassen. Die letzten drei Stände bleiben erhalten.
setting-window = Fenster
setting-window-help = Randlos bedeckt den Desktop. Vollbild beansprucht den Monitor für sich.
setting-vsync = Vertikale Synchronisation
setting-vsync-help = Begrenzt die Bildrate auf die des Monitors, damit das Bild nicht reißt.
setting-max_fps = Bilder pro Sekunde
setting-max_fps-help = Die Obergrenze. Weniger hält den Rechner kühl. Die Simulation hängt nicht davon ab.
setting-view_distance = Sichtweite
setting-view_distance-help = Wie weit die Landschaft gebaut und gezeichnet wird. Nichts kostet mehr Leistung.
setting-shadows = Schatten
setting-shadows-help = Die Schatten, die die Sonne wirft.
setting-shadow_quality = Schattenqualität
setting-shadow_quality-help = Wie scharf sie sind: Schattenkarten mit 1024, 2048 oder 4096 Texeln.
setting-bloom = Überstrahlung
setting-bloom-help = Der Schein um Lampen und Signale bei Dunkelheit.
setting-volumetric_clouds = Volumetrische Wolken
setting-volumetric_clouds-help = Wolken mit Tiefe und leuchtenden Rändern. Aus zeichnet sie als Fläche, was viel weniger kostet.
setting-mist = Bodennebel
setting-mist-help = Nebel in den Senken, durch den die Sonnenstrahlen fallen.
setting-mist_quality = Nebelqualität
setting-mist_quality-help = 16, 32 oder 64 Schritte durch den Nebel.
setting-texture_quality = Bodentexturen
setting-texture_quality-help = Ihre Größe und Filterung: 128, 256 oder 512 Texel.
setting-anti_aliasing = Kantenglättung
setting-anti_aliasing-help = FXAA ist am sparsamsten, SMAA schärfer, MSAA am besten für Drähte und Schienen.
setting-aa_quality = Stärke der Kantenglättung
setting-aa_quality-help = Wie gründlich sie arbeitet. Bei MSAA sind das 2, 4 oder 8 Abtastungen.
setting-upscaling = Hochskalierung
setting-upscaling-help = Zeichnet ein kleineres Bild und setzt das volle aus mehreren zusammen. Sie ersetzt die Kantenglättung.
setting-upscaling_quality = Qualität der Hochskalierung
setting-upscaling_quality-help = Wie viel jeder Bildkante wirklich gezeichnet wird: die Hälfte, 59 % oder zwei Drittel.
setting-master = Lautstärke
setting-master-help = Für alle Geräusche.
bindings-title = Tastenbelegung
bindings-help = Bestätigen Sie eine Zeile und drücken Sie dann die gewünschte Taste oder den Knopf am Gamepad. Umschalt oder Strg dürfen dazukommen. Jede Taste bedient nur eine Funktion; die bisherige verliert sie.
bindings-lever-help = Ein Stick oder Trigger kann diesen Hebel halten. Seine Tasten ruhen dann, solange ein Gamepad angeschlossen ist. Abschluss, Füllen und Schnellbremsung bleiben auf ihren Tasten.
bindings-key = Taste
bindings-pad = Gamepad
bindings-no-pad = keines angeschlossen
bindings-levers = Hebel auf einer Achse
bindings-waiting = Wartet…
bindings-press = Drücken Sie eine Taste oder einen Knopf.
bindings-move = Bewegen Sie einen Stick oder Trigger.
bindings-default-key = Vorgabe Taste
bindings-default-pad = Vorgabe Gamepad
bindings-reset = Tastenbelegung zurücksetzen
bindings-reset-help = Alle Tasten, Knöpfe und Achsen kehren zur Vorgabe zurück.

## The console

console-greeting = Tippen Sie help. Tab ergänzt, ↑ und ↓ blättern zurück, Esc schließt.
console-unknown = Den Befehl „{ $name }“ gibt es nicht. Versuchen Sie { $nearest }.
console-weather = Das Wetter wechselt binnen fünf Minuten zu: { $name }.
console-time = Es ist { $time } Uhr.
console-landed = Gelandet.
command-weather = weather NAME: lässt eine Front aufziehen
command-time = time HH:MM: stellt die Uhr
command-fly = fly [on, off]: hebt mit der Kamera ab oder landet
command-autopilot = autopilot [on, off]: übergibt den Zug oder nimmt ihn zurück
command-rate = rate N: lässt die Zeit N-mal so schnell laufen
command-rewind = rewind SEKUNDEN: spult zurück
command-help = help: nennt die Befehle

## Diagnostics

probe-picture = Bild
probe-frame = Bildzeit, ms
probe-draw-calls = Zeichenaufrufe
probe-triangles = Dreiecke
probe-tiles = Kacheln gezeichnet / ausstehend
probe-trains = Züge / Fahrzeuge
probe-air = Luft, bar
probe-pipe = Hauptluftleitung vorn / hinten
probe-cylinder = Bremszylinder vorn / hinten
probe-reservoirs = Haupt- / Hilfsluftbehälter
probe-air-used = Luftverbrauch, Liter
probe-brake-percentage = Bremshundertstel
probe-running = Achsen und Temperaturen
probe-slip = Schlupf, m/s
probe-rail = Schiene
probe-acceleration = Beschleunigung, m/s²
probe-couplers = Kupplungen, Zug / Druck, kN
probe-drives = Antriebe, °C
probe-outside = Außen, °C
probe-railway = Signale und Gleise
probe-routes = Eingestellte Fahrstraßen
probe-sections = Besetzte Abschnitte
probe-place = Kante und Meter
rail-Dry = trocken
rail-Wet = nass
rail-Slippery = schmierig

## The map

map-diagram = Gleisbild
map-geographic = Lageplan
map-order = Auftrag
map-zoom = Zoom: Mausrad oder { $keys }
map-north = Norden ist oben
map-switch = Weiche { $number }
map-straight = gerade
map-diverging = abzweigend
map-moving = läuft um
map-locked = verschlossen
map-own = Ihr Zug
map-held = zurückgehalten
map-by-hand = Handbetrieb
map-track-end = Gleisende
map-no-orders = Dieses Signal arbeitet selbsttätig.
map-refused = Abgewiesen: { $reason }
map-more = Weitere von { $count } ›
aspect-stop = Halt
aspect-proceed = Fahrt
aspect-slow = Langsamfahrt
aspect-expect-stop = Halt erwarten
aspect-substitute = Ersatzsignal
aspect-shunt = Rangierfahrt erlaubt
order-route = Zugstraße nach { $name } stellen
order-shunt = Rangierstraße nach { $name } stellen
order-diverging = { $order }, abzweigend
order-cancel = Fahrstraße nach { $name } zurücknehmen
order-automatic = An die Zuglenkung zurückgeben
order-throw = Weiche umstellen
order-hold = Am nächsten Halt oder Signal zurückhalten
order-let-go = Weiterfahren lassen
order-take-over = Diesen Zug übernehmen
order-leave = Diesen Zug abgeben

## The debrief

debrief-drive-on = Weiterfahren
debrief-again = Ab { $seconds } s davor noch einmal
debrief-forced-brakings = Zwangsbremsungen
debrief-none = Keine
debrief-stops = Halte: Abstand zur Tafel, Verspätung
debrief-success = Geschafft
debrief-failure = Nicht geschafft
debrief-so-far = Punkte bisher
debrief-recovery = So endet sie: { $how }
score-base = Ausgangswert
score-bonus = Aus dem Szenario
deduction-stopping_error = Ungenaues Halten
deduction-punctuality = Pünktlichkeit
deduction-forced_braking = Zwangsbremsungen
deduction-overspeed = Zu schnell
deduction-energy = Energie
chart-speed = Gefahren
chart-limit = Zulässig
chart-supervised = Überwacht
rule-NotAcknowledged = An einem Vorsignal, das Halt oder Langsamfahrt ankündigt, ist der 1000-Hz-Magnet wirksam. Drücken Sie binnen vier Sekunden nach der Vorbeifahrt Wachsam [{ $PzbAcknowledge }], um zu zeigen, dass Sie es gesehen haben.
rule-Curve1000Hz = Nach einem 1000-Hz-Magneten sinkt die erlaubte Geschwindigkeit: in Zugart O binnen 23 s auf 85 km/h, in M binnen 29 s auf 70, in U binnen 38 s auf 55. Bremsen Sie, sobald Sie das Vorsignal sehen.
rule-Check1000Hz = Diese ältere Indusi prüft die Geschwindigkeit einmal, eine feste Zeit nach dem 1000-Hz-Magneten. Bremsen Sie schon am Vorsignal.
rule-Restrictive1000Hz = Nach 15 s unter 10 km/h in der 1000-Hz-Überwachung gelten 45 km/h, und zwei blaue Melder blinken im Wechsel. Bleiben Sie darunter. Ist der gelbe Melder erloschen und zeigt das Signal Fahrt, befreit Frei [{ $PzbExempt }].
rule-StartProgramme = Nach dem Verlegen des Richtungsschalters weiß die PZB nicht, was das nächste Signal zeigt, und erlaubt 550 m weit 45 km/h. Sehen Sie, dass es Fahrt zeigt, befreit Frei [{ $PzbExempt }].
rule-Curve500Hz = Kurz vor einem Halt zeigenden Signal liegt ein 500-Hz-Magnet. Ab dort sinkt die Grenze auf 153 m: in Zugart O von 65 auf 45 km/h, in M von 50 auf 35, in U von 40 auf 25. Fahren Sie langsam an ein rotes Signal heran.
rule-Check500Hz = Kurz vor einem Halt zeigenden Signal liegt ein 500-Hz-Magnet, der bei der Vorbeifahrt die Geschwindigkeit prüft. Fahren Sie langsam an ein rotes Signal heran.
rule-Restrictive500Hz = Nach einem Halt oder Schleichen vor einem roten Signal sinkt die Grenze auf 25 km/h, und Befreien ist nicht möglich, auch wenn das Signal auf Fahrt geht. Bleiben Sie darunter, bis der rote 500-Hz-Melder erlischt.
rule-ReleasedBefore500Hz = Sie haben sich befreit, doch das Signal zeigte noch Halt und sein 500-Hz-Magnet war wirksam. Drücken Sie Frei [{ $PzbExempt }] nur, wenn Sie sehen, dass das Signal Fahrt zeigt.
rule-Magnet2000Hz = Sie sind an einem Halt zeigenden Signal vorbeigefahren. Halten Sie davor. Nur auf Befehl oder Ersatzsignal dürfen Sie vorbei, mit höchstens 40 km/h und gehaltener Befehlstaste [{ $PzbOverride }].
rule-OverrideSpeed = Die Vorbeifahrt mit der Befehlstaste [{ $PzbOverride }] ist nur bis 40 km/h erlaubt.
rule-TopSpeed = Die Zugart hat eine eigene Höchstgeschwindigkeit: 165 km/h in O, 125 in M und 105 in U. Die rote Marke am Tacho zeigt sie.
rule-Sifa = Die Sifa prüft, ob der Lokführer wach ist. Drücken Sie [{ $Sifa }] mindestens alle 30 Sekunden. Erst warnt ihr Leuchtmelder, dann ihre Hupe.
rule-LzbOverspeed = Unter LZB zeigt der Führerraum die Sollgeschwindigkeit, die entlang einer Bremskurve zum Ziel sinkt. Bremsen Sie, wenn der rote Melder G leuchtet, und bleiben Sie unter der roten Marke.
rule-LzbStopOverrun = Bei Zielgeschwindigkeit 0 muss der Zug stehen, bevor die Zielentfernung abläuft, ob dort ein Signal steht oder nicht.
rule-LzbEndNotAcknowledged = Vor dem Ende der LZB blinkt der Melder Ende. Bestätigen Sie mit [{ $LzbEnd }], dass Sie wieder nach den Signalen fahren.
rule-LzbFailureNotAcknowledged = Fällt die Übertragung aus, blinkt der Melder Ü. Bremsen Sie und bestätigen Sie mit Frei [{ $PzbExempt }], dass Sie es bemerkt haben.
rule-LzbFailureSpeed = Fällt die Übertragung aus, ist über die Strecke voraus nichts bekannt, und die Sollgeschwindigkeit sinkt. Bremsen Sie sofort und folgen Sie ihr.
rule-GntOverspeed = Die GNT lässt einen Neigezug schneller durch Bögen fahren und überwacht diese Geschwindigkeit ständig. Bleiben Sie unter ihrem Wert.
rule-PowerLoss = Ohne Batterie ist die Zugbeeinflussung stromlos und bremst. Schalten Sie sie nur im Stand aus.
action-camera-walk = Zu Fuß
action-take-over = Zug übernehmen oder abgeben

## Mehrspieler und Fahrpulte

verb-multiplayer = Mehrspieler
verb-lobby = Züge und Spieler
pause-shared = Der Betrieb läuft weiter
join-address = Server
join-address-help = Sein Name oder seine Adresse, dazu der Port, falls er nicht 27015 ist: zum Beispiel 192.168.1.20:27015.
join-name = Ihr Name
join-name-help = So sehen Sie die anderen. Wer unter demselben Namen zurückkommt, bekommt seinen Zug wieder.
join-password = Passwort
join-password-help = Leer lassen, wenn der Server keines hat. Es wird nicht gespeichert.
join-typing = Einfach tippen. Entf leert das Feld.
join-go = Beitreten
join-about = Der Server bestimmt die Fahrt. Sie brauchen dieselbe railsim-Version und die Mods, die sie verwendet.
join-known = Besuchte Server
join-pinned = Das ist der Fingerabdruck seines Zertifikats. Antwortet unter dieser Adresse ein anderes, lehnt railsim es ab und sendet kein Passwort.
join-forget = Vergessen
join-forget-text = Beim nächsten Beitritt wird jedem vertraut, der unter dieser Adresse antwortet.
lobby-title = Züge auf { $address }
lobby-free = Freie Züge
lobby-taken = Von Spielern gefahren
lobby-coming = Demnächst
lobby-coming-help = Wählen Sie ihn und schauen Sie so lange zu. Sie übernehmen ihn, wenn er fünf Minuten vor der Abfahrt bereitgestellt wird, sofern niemand schneller ist.
lobby-from = Ab
lobby-bound-for = Ziel
lobby-driver = Tf
lobby-ai = KI
lobby-nobody = niemand
lobby-watch = Nur zuschauen
lobby-watch-help = Mitfahren, ohne zu fahren. Einen Zug können Sie später im Menü, auf der Karte oder an seinem Führerpult übernehmen.
lobby-speed = Geschwindigkeit
lobby-vehicles = Fahrzeuge
lobby-length = Länge
lobby-next-stop = Nächster Halt
net-server = Server
net-figures = { $ms } ms · { $cm } cm
net-no-train = kein Zug
net-from = { $train } ab { $clock }
net-awaited = Sie übernehmen { $train }, sobald er bereitsteht, ab { $clock }.
net-no-answer = keine Antwort
net-boarded = { $name } hat { $train } übernommen.
net-refused = { $reason ->
    [WeatherJustChanged] Das Wetter wurde gerade erst geändert.
   *[NoneFree] Im Moment ist kein Zug frei.
    }
net-server-decides = Im gemeinsamen Betrieb bestimmt das der Server.
net-lost-title = Verbindung getrennt
net-reconnect = Neu verbinden
net-end-Left = die Verbindung wurde beendet
net-end-NoAnswer = kein Server antwortet. Prüfen Sie die Adresse und ob sein UDP-Port offen ist
net-end-Silence = die Verbindung ist abgerissen
net-end-ShutDown = der Server wurde beendet
net-end-OtherRelease = der Server verwendet railsim { $release }, und beide Seiten brauchen dieselbe Version
net-end-WrongPassword = das Passwort ist falsch
net-end-TooManyAttempts = zu viele falsche Passwörter. Warten Sie eine Minute
net-end-Full = der Server ist voll
net-end-Replaced = derselbe Spieler ist erneut beigetreten
net-end-BadMessage = eine Nachricht war unverständlich
net-end-TooFast = es wurden zu viele Nachrichten gesendet
net-end-TooSlow = die Verbindung kam nicht nach
net-bad-address = „{ $text }“ ist keine Adresse wie 192.168.1.20:27015
net-unknown-host = der Rechner „{ $host }“ ist nicht zu finden
net-cannot-listen = { $address } lässt sich nicht öffnen: { $cause }
net-cannot-join = { $address }: seiner Fahrt lässt sich nicht folgen: { $cause }
net-other-content = { $address }: diese Mods weichen von denen des Servers ab: { $mods }. Installieren Sie die Fassung des Servers
net-no-such-train = auf dem Server gibt es keinen Zug „{ $train }“
net-no-such-service = auf dem Server gibt es keine Leistung { $service }
net-long-password = ein Passwort hat höchstens { $most } Zeichen
net-other-certificate = { $address }: sein Zertifikat ist { $shown }, war aber { $pinned }. Jemand könnte sich als der Server ausgeben, deshalb wurde kein Passwort gesendet. Wenn der Betreiber die Änderung bestätigt, entfernen Sie ihn aus der Liste im Menü oder geben Sie --trust-anew an
net-bad-identity = { $file }: enthält kein Zertifikat mit seinem Schlüssel. Stellen Sie die Datei wieder her, oder löschen Sie sie für ein neues, das dann jeder Spieler annehmen muss
net-bad-book = { $file }: die Datei ist beschädigt ({ $cause }). Berichtigen Sie sie, oder löschen Sie sie, um jedem Server neu zu vertrauen
server-listening = { $name } läuft auf { $address } (UDP). Strg+C speichert und beendet.
server-fingerprint = Fingerabdruck des Zertifikats: { $fingerprint }
server-open = Es gibt kein Passwort: Wer den Port erreicht, kann beitreten.
server-joined = { $name } ist von { $address } beigetreten.
server-gone = { $name } ist fort: { $reason }.
server-scenario-over = Das Szenario ist zu Ende. Die Spieler können weiterfahren; nach einem Neustart des Servers beginnt es von vorn.
server-saved = Gespeichert um { $clock } in { $file }
server-resumed = Weiter um { $clock } aus { $file }
server-cannot-resume = { $cause }. Mit --fresh beginnt die Fahrt neu und überschreibt die Datei
zusi-listening = Fahrpulte und Anzeigen für Zusi 3 können sich mit { $address } verbinden (TCP).

## On foot

walking = Zu Fuß: { $keys } gehen, Umschalt rennt, Leertaste springt, { $door } Tür, { $back } Platz nehmen.
door-none = Neben Ihnen steht kein Fahrzeug.
door-moving = Der Zug muss stehen.
door-shut = Die Türen sind zu. Nur die Führerraumtür öffnet sich von selbst.
no-sound-card = Es gibt keine Soundkarte, deshalb bleibt das Spiel stumm.

## The cab's controls, under the mouse

not-your-train = Das ist nicht Ihr Zug. Mit { $key } übernehmen Sie ihn.
control-Throttle = Fahrschalter
control-Throttle1 = Fahrhebel 1
control-Throttle2 = Fahrhebel 2
control-Throttle3 = Fahrhebel 3
control-BrakeValve = Führerbremsventil
control-DirectBrake = Zusatzbremse
control-InstrumentLight = Instrumentenbeleuchtung
control-AfbTarget = AFB-Sollgeschwindigkeit
control-Reverser = Richtungsschalter
control-Cutoff = Steuerung
wipers = { $position ->
    [0] Aus
    [1] Intervall
    [2] Langsam
   *[3] Schnell
    }
not-aboard = Sie sind nicht in Ihrem Zug und können sich nicht setzen. Mit { $key } gehen Sie weiter.
unsaved-text = Automatisches Speichern ist aus. Was Sie seit dem letzten Speichern gefahren sind, geht verloren.
unsaved-leave = Verlassen
console-unchanged = Das ist schon so.
warning-sit-down = Setzen Sie sich zuerst: { $key }

scenario-arrived = { $name } erreicht.
