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

loading-compiling = Die Simulation wird übersetzt. Das geschieht einmalig und dauert etwa eine Minute.
loading-world = Die Strecke wird aufgebaut …
hint-keys = { $key } zeigt die Tastenbelegung.
pause-title = Pause
pause-resume = Weiterfahren
pause-quit = Beenden
pause-hint = ↑ ↓ wählen · Enter bestätigt · Esc fährt weiter
outcome-success = Fahrt beendet: { $score } Punkte
outcome-failure = Fahrt gescheitert: { $score } Punkte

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
key-shift = Umsch
key-control = Strg
key-space = Leertaste
key-end = Ende
key-page-down = Bild ↓
key-delete = Entf
key-insert = Einfg
key-home = Pos1
key-numpad = Num { $key }
group-driving = Fahren
group-brakes = Bremsen
group-protection = Zugbeeinflussung
group-steam = Dampflok
group-machine = Maschine
group-cab = Türen und Führerraum
group-view = Ansicht
action-throttle-up = Fahrschalter auf
action-throttle-down = Ab; unter null E-Bremse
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
action-key-sheet = Diese Übersicht
action-hud-step = Anzeige: voll, knapp, aus
action-pause = Pause
