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

loading-compiling = Compiling the simulation. This happens once and takes about a minute.
loading-world = Building the line…
hint-keys = { $key } shows the keys.
pause-title = Paused
pause-resume = Resume
pause-quit = Quit
pause-hint = ↑ ↓ choose · Enter confirms · Esc resumes
outcome-success = Run completed: { $score } points
outcome-failure = Run failed: { $score } points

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
key-shift = Shift
key-control = Ctrl
key-space = Space
key-end = End
key-page-down = Page Down
key-delete = Delete
key-insert = Insert
key-home = Home
key-numpad = Num { $key }
group-driving = Driving
group-brakes = Brakes
group-protection = Train protection
group-steam = Steam
group-machine = Machine
group-cab = Doors and cab
group-view = View
action-throttle-up = Power controller up
action-throttle-down = Down; below zero it brakes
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
action-key-sheet = This sheet
action-hud-step = Display: full, reduced, off
action-pause = Pause
