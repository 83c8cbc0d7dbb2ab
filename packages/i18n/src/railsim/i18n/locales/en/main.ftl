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
rpm = { $value } rpm

## What the railway tells the player

notice-arrived = { $train } has arrived.
notice-day-over = The day is over.
notice-taken-over = You are now driving { $train }.
notice-handed-over = Another driver takes { $train } on.
notice-secured = { $train } has no working, and is secured where it is.
notice-refused = { $reason ->
    [NotAtTheDesk] A train is taken over at its desk, not from outside.
    [OutOfService] { $train } is out of service.
    [NoTraction] { $train } has no vehicle that pulls.
    [Taken] Somebody else is driving { $train }.
    [NotTheScenarios] In a scenario you can drive only its own train.
   *[NotDriving] You are not driving a train.
    }
notice-order-refused = { $reason ->
    [RouteInUse] route { $subject } from the same signal is in use
    [SignalHeld] signal { $subject } is held at stop to protect another route
    [SectionReserved] section { $subject } belongs to another route
    [SectionOccupied] section { $subject } is occupied
    [FlankSignalInUse] signal { $subject }, which would protect its flank, has a route
    [SwitchLocked] the switch at node { $subject } is locked by a route
    [SwitchOccupied] a train stands on the switch at node { $subject }
    [Contradictory] route { $subject } needs one switch in both positions
    [NotSet] route { $subject } is not set
    [Entered] a train has entered route { $subject }
    [OutOfService] train { $subject } is out of service
    [NoSuchWeather] there is no weather { $subject }
    [DayKeepsTheClock] the operating day { $subject } runs by the clock; start it at another time instead
    [TrainKeepsTheClock] train { $subject } runs to a daily timetable; start at another time instead
   *[NoWorking] train { $subject } has no working
    }
notice-shunter = { $answer ->
    [Coupled] Coupled.
    [Uncoupled] Uncoupled.
    [NoCoupler] There is no coupling there that can be undone.
    [IncompatibleCouplers] The couplers do not match.
    [Moving] Both parts must be standing still.
    [TooFast] Too fast to couple.
    [NothingInReach] Nothing is within reach to couple to.
    [SameTrain] A train cannot be coupled to itself.
    [TooLong] The train would be too long.
   *[NoTrain] The train is out of service.
    }
notice-collision = Train { $train } has collided at { $speed } km/h.
notice-stall = Train { $train } gets no further than { $place }: { $cause ->
    [Signal] signal { $subject } stays at stop.
    [Train] train { $subject } is in the way.
    [Switch] the switch at node { $subject } is not set for it.
    [TrackEnd] the track ends.
    [NoTraction] it has no traction ({ $subject }).
    [Gradient] it is too heavy for the climb of { $subject } ‰.
    [NoShuntingWay] the way for its shunting move is not free.
   *[Brakes] it is too heavy to start, or its brakes do not release.
    }

## Starting and pausing

unused-mods-have-faults = { $count ->
        [one] One fault is
       *[other] { $count } faults are
    } in mods that this run does not use. For details: { $command }
loading-compiling = Compiling the simulation. This takes about a minute, and later starts reuse it.
loading-compiling-rest = Compiling the parts that no earlier start needed. This takes some seconds.
loading-world = Building the line…
hint-keys = { $key } shows the keys.
pause-title = Paused
outcome-success = Run completed: { $score } points
outcome-failure = Run failed: { $score } points

## Editing a line

edit-end-not-open = Other track already joins that end.
edit-too-short = The track must be at least 1 m long, and lead ahead.
edit-too-tight = The curve would be tighter than { $radius } m. Give it more room.
edit-behind = That point lies behind the end of the track.
edit-no-way = No smooth track fits between these ends.
edit-radius-unfit = That radius does not fit between these ends. Try a smaller one, or 0.
edit-at-a-joint = The track already ends there.
edit-no-room-for-turnout = A turnout needs 1 m of room from a switch or an open end.
edit-not-same-spot = These ends do not meet.
edit-too-steep = Track would become steeper than { $grade } ‰.
edit-too-close = Parallel tracks must be at least { $spacing } m apart.
edit-not-parallel = No parallel track lies there, 2.5 to 30 m away and long enough.
edit-point-exists = The gradient already changes there.
edit-outside-envelope = That lies outside the module’s envelope. Widen it under Module.
edit-line-is-nowhere = This line has no place yet. Give it an envelope, or lay some track.
edit-too-many-trees = That would be more than { $count } trees. Outline less, or plant it as a wood.
fix-delete = Delete it
fix-magnets = Place its magnets
fix-link = Link it to the next main signal
fix-name = Name it { $name }
fix-addons = Remove its subsidiary signals
fix-routes = Derive routes
fix-stabling = Make it a siding
fix-use = Use { $name }
fix-conductor = Lay a line conductor
fix-gap = Close the gap
fix-envelope = Widen the envelope
fix-onto-track = Move it onto its track
edit-too-long = Lay at most { $length } km at a time.
edit-no-path = No track leads from the one place to the other.
edit-loop-too-short = With these turnouts a loop needs at least { $length } m.

## The desk

desk-pipe = Brake pipe
desk-cylinder = Brake cylinder
desk-throttle = Power controller
desk-valve = Brake valve
desk-direct = Direct brake
desk-effort = Effort
desk-reverser = Reverser
desk-afb = AFB
desk-distance = Distance run
valve-fill = Fill
valve-release = Running
valve-lap = Lap
valve-service = −{ NUMBER($value, minimumFractionDigits: 1, maximumFractionDigits: 1) } bar
valve-emergency = Emergency
reverser-forward = Forward
reverser-neutral = Neutral
reverser-back = Reverse
afb-off = off ({ $value })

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
mfa-permitted = Permitted
mfa-target = Target
mfa-distance = Distance, m
gnt-permitted = GNT
function-test = Function test of the train protection
warning-sifa = Sifa! Press { $key }
warning-protection = Train protection warns: check your speed and the lamps
forced-braking = Forced braking
overspeed = { $speed } km/h, { $limit } allowed
cause-NotAcknowledged = 1000 Hz magnet not acknowledged in time
cause-Curve1000Hz = 1000 Hz curve: { overspeed }
cause-Check1000Hz = 1000 Hz speed check: { overspeed }
cause-Restrictive1000Hz = Restrictive 1000 Hz supervision: { overspeed }
cause-StartProgramme = Start programme: { overspeed }
cause-Curve500Hz = 500 Hz curve: { overspeed }
cause-Check500Hz = 500 Hz speed check: { overspeed }
cause-Restrictive500Hz = Restrictive 500 Hz supervision: { overspeed }
cause-ReleasedBefore500Hz = 500 Hz magnet after a release: the signal ahead was not clear
cause-Magnet2000Hz = 2000 Hz magnet: signal passed at stop
cause-OverrideSpeed = Befehl 40: { overspeed }
cause-TopSpeed = PZB top speed: { overspeed }
cause-Sifa = Sifa not operated
cause-LzbOverspeed = LZB: { overspeed }
cause-LzbStopOverrun = LZB stop overrun
cause-LzbEndNotAcknowledged = LZB end not acknowledged in time
cause-LzbFailureNotAcknowledged = LZB transmission failure not acknowledged in time
cause-LzbFailureSpeed = LZB transmission failure: { overspeed }
cause-GntOverspeed = GNT: { overspeed }
cause-PowerLoss = Battery switched off while moving
recovery-StopAndRelease = Wait for the stop, then press Frei ({ $key })
recovery-SlowDown = It ends by itself below the permitted speed
recovery-OperateSifa = Operate the Sifa ({ $key })
recovery-StopAndOverride = Wait for the stop, then press Befehl ({ $key }) and go on at sight
recovery-StopAndPowerUp = Wait for the stop, then switch the battery on ({ $key })

## Why the train cannot pull

no-traction = No traction: { $reason }
block-NoDrive = the train has no drive
block-BatteryOff = the battery is off ({ $key })
block-BatteryFlat = the battery is flat
block-PantographDown = the pantograph is not up ({ $key })
block-NoLineVoltage = there is no line voltage
block-NeutralSection = neutral section
block-WrongSupply = the wire carries another supply
block-MainSwitchOpen = the main switch is open ({ $key })
block-EngineStopped = the engine is not running ({ $key })
block-LowSteam = the boiler pressure is too low
block-OtherPowerSource = another power source is selected ({ $key })
block-Overheated = the drive is too hot
block-EmergencyBrake = emergency braking, or too little air in the pipe ({ $key })
block-TrainProtection = after a forced braking, set the controller to zero ({ $key })
block-DoorsOpen = the doors are not locked ({ $key })
block-ReverserNeutral = the reverser is in neutral ({ $key })

## The run and the line ahead

journey-on-time = on time
journey-late = +{ $minutes } min
journey-autopilot = Autopilot
journey-platform = Platform { $name }
journey-score = Score
ahead-limit = Speed limit
ahead-signal = Signal { $name }
ahead-block = LZB stop
ahead-train = Train ahead
ahead-track-end = End of the track

## Systems

annunciator-battery = Battery
annunciator-pantograph = Pantograph
annunciator-main-switch = Main switch
annunciator-compressor = Compressor; blue while it runs
annunciator-parking-brake = Parking brake
annunciator-sanding = Sanding
annunciator-doors = Doors
annunciator-lights = Headlights
annunciator-slip = Wheel slip or slide
annunciator-hot = Drive too hot
row-wire = Wire
row-motor-current = Motor current
row-power = Power
row-notch = Notch
row-engine = Engine
row-fill = Fill
row-gear = Gear
row-boiler = Boiler
row-blowing-off = Boiler, blowing off
row-water-glass = Water glass
row-fire = Fire
row-cutoff = Cutoff
row-injectors = Injectors on
row-power-source = Power source
row-handle = Handle { $number }
source-electric = Electric
source-diesel = Diesel
source-steam = Steam
engine-starting = starting
engine-stopped = stopped
gear-shunting = { $number }, shunting
doors-released = released
doors-locked = locked
open = open
shut = shut

## The key sheet

keys-title = Keys
keys-annunciators = Annunciators
keys-softkeys = Keys beside the screens
group-driving = Driving
group-brakes = Brakes
group-protection = Train protection
group-steam = Steam
group-machine = Machine
group-cab = Doors and cab
group-view = View
action-throttle-up = Power controller up
action-throttle-down = Power down; below zero it brakes
action-throttle-zero = Power controller to zero
action-reverser-forward = Reverser forward
action-reverser-back = Reverser back
action-reverser-neutral = Reverser neutral
action-afb = AFB on or off
action-afb-down = AFB 10 km/h slower
action-afb-up = AFB 10 km/h faster
action-sanding = Sand
action-horn = Horn
action-brake-less = Brake valve: release
action-brake-more = Brake valve: apply
action-brake-lap = Lap
action-brake-emergency = Emergency brake
action-brake-fill = Fill
action-direct-brake-more = Direct brake: apply
action-direct-brake-less = Direct brake: release
action-brake-release = Release the locomotive's brake
action-parking-brake = Parking brake
action-ep-brake = ep brake on or off
action-emergency-valve = Emergency valve
action-sifa = Sifa
action-pzb-acknowledge = PZB acknowledge (Wachsam)
action-pzb-exempt = PZB release (Frei)
action-pzb-override = PZB override (Befehl)
action-train-type = Train category O, M, U
action-lzb-takeover = LZB takeover
action-lzb-end = LZB end
action-lzb-test = LZB function test
action-sifa-isolation = Isolate Sifa
action-pzb-isolation = Isolate PZB
action-lzb-isolation = Isolate LZB
action-gnt-isolation = Isolate GNT
action-battery = Battery
action-pantograph = Pantograph
action-main-switch = Main switch
action-compressor = Compressor
action-engine-start = Start the engine
action-engine-stop = Stop the engine
action-power-source = Power source
action-road-gear = Shunting or road gear
action-cab-end = Change cabs
action-handle-1-up = Handle 1 up
action-handle-1-down = Handle 1 down
action-handle-2-up = Handle 2 up
action-handle-2-down = Handle 2 down
action-handle-3-up = Handle 3 up
action-handle-3-down = Handle 3 down
action-doors-left = Release the left doors
action-doors-right = Release the right doors
action-doors-close = Close the doors
action-couple = Couple to what stands ahead
action-uncouple = Uncouple behind the cab
action-headlights = Headlights
action-cab-light = Cab light
action-instruments-dimmer = Instruments dimmer
action-instruments-brighter = Instruments brighter
action-wipers = Wipers
action-cutoff-up = Longer cutoff
action-cutoff-down = Shorter cutoff
action-auto-cutoff = Automatic cutoff
action-auto-fireman = Automatic fireman
action-shovel = Shovel coal
action-firehole = Firehole door
action-blower = Blower
action-damper = Damper
action-injector-left = Left injector
action-injector-right = Right injector
action-camera-cab = Driver's seat
action-camera-outside = Outside
action-camera-lineside = Beside the line
action-look-left = Look left
action-look-right = Look right
action-look-up = Look up
action-look-down = Look down
action-zoom-in = Closer
action-zoom-out = Further away
action-key-sheet = Key sheet
action-hud-step = Display: full, reduced, off
action-pause = Pause
action-camera-fly = Fly, or land again
action-diagnostics = Diagnostics
action-console = Console
action-mods = Mods
action-map = Map and dispatching
action-autopilot = Hand over to the autopilot
action-time-faster = Faster time
action-time-slower = Slower time
action-rewind = Rewind 30 s
action-quick-save = Quick save
action-quick-load = Quick load
action-lever-throttle = Power controller
action-lever-brake-valve = Driver's brake valve
action-lever-direct-brake = Direct brake
group-game = Game
softkey = Screen key { $number }
unbound = not bound
numpad = Num { $key }
key-Shift = Shift
key-Ctrl = Ctrl
key-Space = Space
key-Enter = Enter
key-Backspace = Backspace
key-CapsLock = Caps Lock
key-Insert = Insert
key-Delete = Delete
key-Home = Home
key-End = End
key-PageUp = Page Up
key-PageDown = Page Down
key-DPadUp = D-pad ↑
key-DPadDown = D-pad ↓
key-DPadLeft = D-pad ←
key-DPadRight = D-pad →
key-LeftStickX = Left stick ← →
key-LeftStickY = Left stick ↑ ↓
key-RightStickX = Right stick ← →
key-RightStickY = Right stick ↑ ↓

## The menus

tagline = German railways, by the rulebook
verb-continue = Continue
verb-drive = Drive
verb-free-build = Free build
verb-load = Load
verb-mods = Mods
verb-settings = Settings
verb-quit = Quit
verb-resume = Resume
verb-save = Save
verb-map = Map
verb-debrief = Debrief
verb-main-menu = Back to the main menu
hint-select = Select
hint-change = Change
hint-confirm = Confirm
hint-remove = Remove
hint-toggle = On or off
hint-back = Back
answer-ok = OK
answer-cancel = Cancel
answer-reset = Reset
problem-title = That did not work
switched-on = On
switched-off = Off
count = { $value }
hundredths = { NUMBER($value, minimumFractionDigits: 2, maximumFractionDigits: 2) }
tonnes = { $value } t
per-mille = { $value } ‰
date = { $day } { $month ->
    [1] January
    [2] February
    [3] March
    [4] April
    [5] May
    [6] June
    [7] July
    [8] August
    [9] September
    [10] October
    [11] November
   *[12] December
    } { $year }

## Choosing a run

step-run = Run
step-line = Line
step-loco = Vehicle
step-setup = Date and weather
runs-lessons = Learn to drive
runs-any-line = On a line of your choice
runs-free = Free run
runs-free-help = No timetable and no task. Pick a line and a vehicle, and drive it with five coaches.
runs-scenario = Scenario
setup-start = Start the service
setup-help = You take your seat two minutes before the departure. The rest of the day's timetable runs around you.
setup-date = It decides the season, and where the sun stands. With Shift the date moves by 30 days.
setup-weather = Dynamic weather changes through the day, and is the same on the same date. Any other stays as it is.
by-radio = Announcement
meta-class = Class { $value }
meta-built = built in { $value }
meta-epoch = epoch { $value }
meta-author = model by { $value }
fact-period = Period
line-fictional = A fictional line.
fact-track-length = Length of track
fact-line-speed = Highest permitted speed
fact-gradient = Steepest gradient
fact-signals = Signals
fact-wired = Electrified
fact-mass = Mass
fact-length = Length
fact-top-speed = Top speed
fact-drive = Drive
fact-brake = Brake position and weight
fact-start = Start
fact-date = Date
fact-weather = Weather
fact-train = Train
fact-events = Events
fact-departure = Departure
fact-arrival = Arrival
fact-clock = Time in the run
fact-written = Saved
fact-author = Author
fact-depends = Needs
fact-lines = Lines
fact-vehicles = Vehicles
fact-scenarios = Scenarios
fact-objects = Objects
drive-CurveDrive = Effort curve
drive-TapChanger = Electric, tap changer
drive-Converter = Electric, three-phase
drive-Diesel = Diesel
drive-Steam = Steam
weather-dynamic = Dynamic
weather-Clear = Clear
weather-Cloudy = Cloudy
weather-Overcast = Overcast
weather-Fog = Fog
weather-Drizzle = Drizzle
weather-Rain = Rain
weather-Storm = Storm
weather-Thunderstorm = Thunderstorm
weather-Sleet = Sleet
weather-Snow = Snow
weather-Blizzard = Blizzard
weather-Hail = Hail
weather-Frost = Frost

## Loading, saving and what the game tells the player

loading-reading = Reading the line and the trains…
loading-kernels = Loading the simulation…
loading-scenery = Building the landscape…
tip-sifa = The Sifa wants to hear from you every 30 seconds: [{ $Sifa }].
tip-rewind = Overshot the platform? [{ $Rewind }] takes you back 30 seconds.
tip-map = [{ $Map }] opens the map, where you can set routes and hold trains.
tip-brake = Air brakes take seconds to bite and longer to let go. Brake early and gently with [{ $BrakeMore }].
saved-manual = Save
saved-quick = Quick save
saved-auto = Autosave
saves-none = Nothing is saved yet
saves-delete = Delete
saves-delete-question = Delete this save?
told-saved = { $kind ->
    [auto] Saved automatically.
   *[other] Saved.
    }
told-no-quick-save = There is no quick save yet. { $key } makes one.
told-installed = { $name } is installed.
told-next-run = This takes effect with the next run.
told-taken = { $key } was taken from “{ $name }”.
time-rate = Time runs at { $rate }×.
rewound = Rewound by { $seconds } s.
autopilot-on = The autopilot has the train.
autopilot-off = You have the train.
autopilot-has-it = The autopilot is driving. { $key } takes over.
flying = Flying: { $keys } move, Shift hurries, the wheel sets the speed.

## Mods

mods-installed = Installed
mods-install = Install a mod
mods-drop = Drop a .crails file on this window
mods-install-help = A mod comes as a .crails file. Drop it on this window, or put it into { $downloads } and it is listed here. It is unpacked into { $folder }.
mods-replace = Replace
mods-replace-question = Replace the installed mod?
mods-more-problems = And { $count } more. railsim-mod check lists them all.

## Settings

section-controls = Controls
section-gameplay = Game
section-graphics = Graphics
section-audio = Sound
settings-reset = Reset the settings
settings-reset-help = Every setting goes back to its default. The key bindings stay.
settings-file = Changes apply at once, and are kept in { $file }.
settings-broken-line = { $file }:{ $line }: this line is not TOML, and is skipped
settings-refused = { $file }: { $entry } is not understood, so the default holds
language-of-the-system = As the system
no-limit = No limit
every-minutes = Every { $minutes } min
choice-Low = Low
choice-Medium = Medium
choice-High = High
choice-Off = Off
choice-Fxaa = FXAA
choice-Smaa = SMAA
choice-Msaa = MSAA
choice-Fsr = Temporal
choice-Full = Full
choice-Reduced = Reduced
choice-Windowed = Window
choice-Borderless = Borderless
choice-Fullscreen = Fullscreen
setting-language = Language
setting-language-help = The language of the menus, the display and the scenarios. Where TRAINSIM_LANG is set, that decides instead.
setting-hud = Display
setting-hud-help = Reduced keeps the desk, the lamps and the messages. Off is for photographs.
setting-look_speed = Look speed
setting-look_speed-help = How fast the mouse and the right stick turn the view.
setting-autosave_minutes = Autosave
setting-autosave_minutes-help = The run is also saved whenever you leave it. The three latest autosaves are kept.
setting-window = Window
setting-window-help = Borderless covers the desktop. Fullscreen takes the monitor for itself.
setting-vsync = Vertical sync
setting-vsync-help = Holds the frame rate to the monitor's, so that the picture does not tear.
setting-max_fps = Frames a second
setting-max_fps-help = The most that are drawn. Fewer keep the computer cool. The simulation does not depend on it.
setting-view_distance = View distance
setting-view_distance-help = How far the landscape is built and drawn. Nothing else costs as much.
setting-shadows = Shadows
setting-shadows-help = The shadows that the sun casts.
setting-shadow_quality = Shadow quality
setting-shadow_quality-help = How sharp they are: shadow maps of 1024, 2048 or 4096 texels.
setting-bloom = Bloom
setting-bloom-help = The glow around lamps and signals after dark.
setting-volumetric_clouds = Volumetric clouds
setting-volumetric_clouds-help = Clouds with depth and lit edges. Off draws them as a sheet, which is far cheaper.
setting-mist = Ground mist
setting-mist-help = Mist that lies in the low ground, with the sun's shafts through it.
setting-mist_quality = Mist quality
setting-mist_quality-help = 16, 32 or 64 steps through the mist.
setting-texture_quality = Ground textures
setting-texture_quality-help = Their size and filtering: 128, 256 or 512 texels.
setting-anti_aliasing = Anti-aliasing
setting-anti_aliasing-help = FXAA is the cheapest, SMAA is sharper, and MSAA is best for wires and rails.
setting-aa_quality = Anti-aliasing quality
setting-aa_quality-help = How hard it works. For MSAA that is 2, 4 or 8 samples.
setting-upscaling = Upscaling
setting-upscaling-help = Draws a smaller picture, and builds the full one from several frames. It takes the place of anti-aliasing.
setting-upscaling_quality = Upscaling quality
setting-upscaling_quality-help = How much of each edge is really drawn: a half, 59 % or two thirds.
setting-master = Volume
setting-master-help = Of all sound.
bindings-title = Key bindings
bindings-help = Confirm a row, then press the key or the pad's button that you want. Shift or Ctrl may go with a key. One key works one control, so whichever had it loses it.
bindings-lever-help = A stick or a trigger can hold this lever. Its keys then rest for as long as a pad is plugged in. Lap, fill and emergency stay on their keys.
bindings-key = Key
bindings-pad = Pad
bindings-no-pad = none plugged in
bindings-levers = Levers on an axis
bindings-waiting = Waiting…
bindings-press = Press a key or a button.
bindings-move = Move a stick or a trigger.
bindings-default-key = Default key
bindings-default-pad = Default button
bindings-reset = Reset the key bindings
bindings-reset-help = Every key, button and axis goes back to its default.

## The console

console-greeting = Type help. Tab completes, ↑ and ↓ recall, Esc closes.
console-unknown = There is no command “{ $name }”. Try { $nearest }.
console-weather = { $name } is moving in over five minutes.
console-time = It is { $time }.
console-landed = Landed.
command-weather = weather NAME: brings on a front
command-time = time HH:MM: sets the clock
command-fly = fly [on, off]: takes off with the camera, or lands
command-autopilot = autopilot [on, off]: hands the train over, or takes it back
command-rate = rate N: lets time run N times as fast
command-rewind = rewind SECONDS: goes back
command-help = help: lists the commands

## Diagnostics

probe-picture = Picture
probe-frame = Frame, ms
probe-draw-calls = Draw calls
probe-triangles = Triangles
probe-tiles = Terrain tiles drawn / to come
probe-trains = Trains / vehicles
probe-air = Air, bar
probe-pipe = Pipe, head / tail
probe-cylinder = Cylinder, head / tail
probe-reservoirs = Main / auxiliary reservoir
probe-air-used = Air used, litres
probe-brake-percentage = Brake percentage
probe-running = Axles and temperatures
probe-slip = Slip, m/s
probe-rail = Rail
probe-acceleration = Acceleration, m/s²
probe-couplers = Couplers, pull / push, kN
probe-drives = Drives, °C
probe-outside = Outside, °C
probe-railway = Signals and track
probe-routes = Routes set
probe-sections = Sections occupied
probe-place = Edge and metre
rail-Dry = dry
rail-Wet = wet
rail-Slippery = slippery

## The map

map-diagram = Track diagram
map-geographic = True map
map-order = Order
map-zoom = Zoom: wheel or { $keys }
map-north = north is up
map-switch = Switch { $number }
map-straight = straight
map-diverging = diverging
map-moving = moving
map-locked = locked
map-own = your train
map-held = held
map-by-hand = worked by hand
map-track-end = the end of the track
map-no-orders = This signal works by itself.
map-refused = Refused: { $reason }
map-more = More of { $count } ›
aspect-stop = Stop
aspect-proceed = Proceed
aspect-slow = Proceed slowly
aspect-expect-stop = Expect stop
aspect-substitute = Substitute signal
aspect-shunt = Shunting allowed
order-route = Set the route to { $name }
order-shunt = Set the shunting route to { $name }
order-diverging = { $order }, diverging
order-cancel = Cancel the route to { $name }
order-automatic = Give it back to automatic routing
order-throw = Throw the switch
order-hold = Hold it at its next stop or signal
order-let-go = Let it go on
order-take-over = Drive this train
order-leave = Leave this train

## The debrief

debrief-drive-on = Drive on
debrief-again = Try again from { $seconds } s before
debrief-forced-brakings = Forced brakings
debrief-none = None
debrief-stops = Stops: distance from the mark, delay
debrief-success = Completed
debrief-failure = Failed
debrief-so-far = Points so far
debrief-recovery = To end it: { $how }
score-base = To begin with
score-bonus = From the scenario
deduction-stopping_error = Stopping off the mark
deduction-punctuality = Punctuality
deduction-forced_braking = Forced brakings
deduction-overspeed = Speeding
deduction-energy = Energy
chart-speed = Your speed
chart-limit = Permitted
chart-supervised = Supervised
rule-NotAcknowledged = A distant signal that warns of a stop or a lower speed has a live 1000 Hz magnet. Press Wachsam [{ $PzbAcknowledge }] within four seconds of passing it, to show that you have seen it.
rule-Curve1000Hz = After a 1000 Hz magnet the permitted speed falls: to 85 km/h within 23 s in category O, 70 within 29 s in M, and 55 within 38 s in U. Start braking as soon as you see the distant signal.
rule-Check1000Hz = This older Indusi checks your speed once, a fixed time after the 1000 Hz magnet. Start braking at the distant signal.
rule-Restrictive1000Hz = After 15 s below 10 km/h under 1000 Hz supervision, the limit is 45 km/h and two blue lamps alternate. Stay below it. Once the yellow lamp is out and the signal ahead is clear, Frei [{ $PzbExempt }] lifts it.
rule-StartProgramme = After the reverser is set, the PZB cannot know what the next signal shows, and allows 45 km/h for 550 m. If you can see that it is clear, Frei [{ $PzbExempt }] ends that.
rule-Curve500Hz = A 500 Hz magnet lies shortly before a signal at stop. From there the limit falls within 153 m: from 65 to 45 km/h in category O, 50 to 35 in M, and 40 to 25 in U. Approach a red signal slowly.
rule-Check500Hz = A 500 Hz magnet lies shortly before a signal at stop, and checks your speed as you pass. Approach a red signal slowly.
rule-Restrictive500Hz = After a stop or a crawl near a red signal, the limit falls to 25 km/h and cannot be released, even if the signal clears. Stay below it until the red 500 Hz lamp goes out.
rule-ReleasedBefore500Hz = You pressed Frei, but the signal ahead was still at stop, so its 500 Hz magnet was live. Press Frei [{ $PzbExempt }] only when you can see that the signal is clear.
rule-Magnet2000Hz = You passed a signal at stop. Stop before it. Only on a written order or a substitute signal may you pass, at no more than 40 km/h and holding Befehl [{ $PzbOverride }].
rule-OverrideSpeed = Passing a signal with Befehl [{ $PzbOverride }] is for 40 km/h at the most.
rule-TopSpeed = The train category has a top speed of its own: 165 km/h in O, 125 in M and 105 in U. The red mark on the speedometer shows it.
rule-Sifa = The Sifa checks that the driver is awake. Press [{ $Sifa }] at least every 30 seconds. First its lamp warns you, and then its horn.
rule-LzbOverspeed = Under the LZB the cab shows the permitted speed, which falls along a braking curve towards the target. Brake when the red G lamp lights, and stay under the red mark.
rule-LzbStopOverrun = With a target speed of 0, the train must stand before the target distance runs out, whether or not a signal is there.
rule-LzbEndNotAcknowledged = Before the LZB ends, its Ende lamp flashes. Confirm with [{ $LzbEnd }] that you will drive by the lineside signals again.
rule-LzbFailureNotAcknowledged = When the transmission fails, the Ü lamp flashes. Slow down, and confirm with Frei [{ $PzbExempt }] that you have noticed.
rule-LzbFailureSpeed = When the transmission fails, nothing is known of the line ahead, so the permitted speed falls. Brake at once and follow it down.
rule-GntOverspeed = The GNT lets a tilting train take curves faster, and supervises that speed all the time. Stay under its figure.
rule-PowerLoss = Without the battery, the train protection has no power and applies the brakes. Switch it off only at a stand.
action-camera-walk = On foot
action-take-over = Take a train over, or leave it

## Multiplayer and desks

verb-multiplayer = Multiplayer
verb-lobby = Trains and players
pause-shared = The run goes on
join-address = Server
join-address-help = Its name or address, and its port unless that is 27015: for example 192.168.1.20:27015.
join-name = Your name
join-name-help = What the other players see. Come back under the same name, and you get your train back.
join-password = Password
join-password-help = Leave it empty if the server has none. It is not stored.
join-typing = Just type. Delete empties the field.
join-go = Join
join-about = The server chooses the run. You need the same railsim release, and the mods that the run uses.
join-known = Servers you have been on
join-pinned = This is the fingerprint of its certificate. If another one answers at this address, railsim refuses it and sends no password.
join-forget = Forget
join-forget-text = The next time you join, whoever answers at this address is trusted.
lobby-title = Trains on { $address }
lobby-free = Free trains
lobby-taken = Driven by players
lobby-coming = Still to come
lobby-coming-help = Choose it and watch meanwhile. You take it over when it is put on the line, five minutes before it leaves, unless somebody else is quicker.
lobby-from = From
lobby-bound-for = Bound for
lobby-driver = Driver
lobby-ai = AI
lobby-nobody = nobody
lobby-watch = Only watch
lobby-watch-help = Ride along without driving. You can take a train later from the menu or the map, or at its desk.
lobby-speed = Speed
lobby-vehicles = Vehicles
lobby-length = Length
lobby-next-stop = Next stop
net-server = Server
net-figures = { $ms } ms · { $cm } cm
net-no-train = no train
net-from = { $train } from { $clock }
net-awaited = You will take over { $train } when it is put on the line, from { $clock }.
net-no-answer = no answer
net-boarded = { $name } has taken over { $train }.
net-refused = { $reason ->
    [WeatherJustChanged] The weather has only just been changed.
   *[NoneFree] No train is free at the moment.
    }
net-server-decides = In a shared run that is up to the server.
net-lost-title = Disconnected
net-reconnect = Reconnect
net-end-Left = the connection was closed
net-end-NoAnswer = no server answers. Check the address, and that its UDP port is open
net-end-Silence = the connection was lost
net-end-ShutDown = the server was shut down
net-end-OtherRelease = the server runs railsim { $release }, and both sides need the same release
net-end-WrongPassword = the password is wrong
net-end-TooManyAttempts = too many wrong passwords. Wait a minute
net-end-Full = the server is full
net-end-Replaced = the same player has joined again
net-end-BadMessage = a message could not be understood
net-end-TooFast = too many messages were sent
net-end-TooSlow = the connection could not keep up
net-bad-address = “{ $text }” is not an address like 192.168.1.20:27015
net-unknown-host = the host “{ $host }” cannot be found
net-cannot-listen = cannot listen on { $address }: { $cause }
net-cannot-join = { $address }: its run cannot be followed: { $cause }
net-other-content = { $address }: these mods differ from the server's: { $mods }. Install the server's version
net-no-such-train = the server's run has no train “{ $train }”
net-no-such-service = the server's run has no service { $service }
net-long-password = a password has at most { $most } characters
net-other-certificate = { $address }: its certificate is { $shown }, but it was { $pinned }. Somebody may be posing as the server, so no password was sent. If its host confirms the change, remove it from the list in the menu, or add --trust-anew
net-bad-identity = { $file }: it does not hold a certificate and its key. Restore it, or delete it to get a new one, which every player must then accept
net-bad-book = { $file }: it is damaged ({ $cause }). Mend it, or delete it to trust every server anew
server-listening = Serving { $name } on { $address } (UDP). Ctrl+C saves and stops.
server-fingerprint = Certificate fingerprint: { $fingerprint }
server-open = There is no password: whoever can reach the port can join.
server-joined = { $name } has joined from { $address }.
server-gone = { $name } is gone: { $reason }.
server-scenario-over = The scenario has ended. Players can drive on; stop the server and start it again to begin anew.
server-saved = Saved at { $clock } in { $file }
server-resumed = Resuming at { $clock } from { $file }
server-cannot-resume = { $cause }. Add --fresh to begin anew, which overwrites it
zusi-listening = Zusi 3 desks and displays can connect to { $address } (TCP).

## On foot

walking = On foot: { $keys } walk, Shift runs, Space jumps, { $door } is the door, { $back } sits down.
door-none = No vehicle stands next to you.
door-moving = The train must be standing.
door-shut = The doors are shut. Only a cab's door opens by itself.
no-sound-card = There is no sound card, so the game is silent.

## The cab's controls, under the mouse

not-your-train = This is not your train. { $key } takes it over.
control-Throttle = Power controller
control-Throttle1 = Handle 1
control-Throttle2 = Handle 2
control-Throttle3 = Handle 3
control-BrakeValve = Driver's brake valve
control-DirectBrake = Direct brake
control-InstrumentLight = Instrument lighting
control-AfbTarget = AFB speed
control-Reverser = Reverser
control-Cutoff = Cutoff
wipers = { $position ->
    [0] Off
    [1] Interval
    [2] Slow
   *[3] Fast
    }
not-aboard = You are not in your train, so you cannot sit down. { $key } walks on.
unsaved-text = Autosave is off. What you have driven since the last save will be lost.
unsaved-leave = Leave
console-unchanged = That is how it is already.
warning-sit-down = Sit down first: { $key }

scenario-arrived = Arrived at { $name }.
