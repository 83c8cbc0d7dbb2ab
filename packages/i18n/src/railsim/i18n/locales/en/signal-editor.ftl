## The program

signal-editor = Signal editor
signal-help = Drag: turn · middle button: pan · wheel: zoom · click: select a part or a mount point
panel-parts = Parts
panel-type = Signal type
panel-lamps = Lamps
panel-motions = Motions
panel-rule = Rule
panel-rules = Rule table
panel-test = Test
command-new-type = New signal type
command-add-part = Add a part…

## Models

signal-parts-empty = A signal is put together from glTF files. Begin with its mast: the others hang on its nodes named mp_….
signal-part-add = Add a part
signal-part-on = A part for { $node }
signal-browse = From a file…
signal-ground = On the ground
signal-carrier = Hangs on
signal-mount = Mount point
signal-mount-here = A free mount point. Click to hang a part on it.
signal-tags = Tags
signal-new-tag = Another tag, such as epoch-4
signal-lamps-empty = A lamp is a node that shows only while it is lit. Nodes named lamp_… are found by name.
signal-motions-empty = An arm or a disc travels while its lamp name is lit. Nodes named arm1 or fluegel1 are found by name.
signal-sighting = As the driver sees it
field-lamp = Lamp name
field-part = Part
field-SignalMotion-seconds = Travel time
field-SignalMotion-profile = Profile
field-fall_seconds = Fall time
field-rebound = Rebound
choice-Linear = Even
choice-Semaphore = Semaphore arm

## Types and their rules

signal-generated = A generated signal
signal-no-type = No signal type
signal-edit-type = Edit this type
signal-read-only = To change its rules, choose “Edit this type”.
signal-edit-model = Edit the model
signal-rules-empty = A signal type's rules say which lamps are lit in which situation. Choose one to try it on this model, or make a new one.
signal-standard = Standard rules
signal-standard-help = Replaces the table with what such a signal of this system shows.
signal-rule-add = Add a rule
signal-rule-add-help = For the situation that is set. The first rule that matches wins.
signal-rule-empty = Click a rule's aspect in the table to edit it. A click on a condition changes it: any, yes, no.
signal-rule-shows = Rule { $rule } shows
signal-new-lamp = Another lamp name
signal-lamps-help = Click: dark, lit, flashing. A * becomes the digit of the speed.
signal-situation = Situation
signal-speed = Reduced speed
signal-speed-help = Of a diverging route, here and at the next signal.
signal-follow = Follow the rules again
signal-lamp-test = Lamp test
signal-all-on = All on
signal-all-off = All off
situation-clear = Track is free
    .help = The guarded track is free.
situation-route = Route is set
    .help = A route is set from this signal.
situation-diverging = Diverging
    .help = That route diverges.
situation-shunting = Shunting
    .help = That route is a shunting route.
situation-next_stop = Next at stop
    .help = The next signal is at stop.
situation-next_slow = Next is slow
    .help = The next signal shows a reduced speed.
situation-short-clear = Free
situation-short-route = Route
situation-short-diverging = Div.
situation-short-shunting = Shunt
situation-short-next_stop = →Stop
situation-short-next_slow = →Slow
field-SignalType-system = System
field-SignalType-model = Model
field-SignalType-script = Script
    .help = The id of a Lua script with the function aspect. The editor does not run it.
field-show = Aspect
field-Aspect-main = Main aspect
field-Aspect-distant = Distant aspect
field-Aspect-shunt = Shunting aspect
field-Aspect-speed = Speed
field-Aspect-distant_speed = Announced speed
choice-MainAspect-Stop = Stop
choice-MainAspect-Proceed = Proceed
choice-MainAspect-ProceedSlow = Slow
choice-MainAspect-Substitute = Substitute signal
choice-MainAspect-DarkLight = Dark
choice-DistantAspect-ExpectStop = Expect stop
choice-DistantAspect-ExpectProceed = Expect proceed
choice-DistantAspect-ExpectSlow = Expect slow
choice-ShuntAspect-Stop = Sh 0
choice-ShuntAspect-Proceed = Sh 1
choice-HV = H/V
choice-Main = Main signal
choice-Distant = Distant signal
choice-Combined = Combined signal
choice-Shunting = Shunting signal
choice-TrackLock = Track lock

## Findings

signal-no-parts = The signal has no parts yet
signal-loose-part = Part { $part } hangs on a node or a part that is not there
signal-two-motions = “{ $node }” has several motions, and only the first counts
signal-unbound = “{ $node }” of part { $part } is bound to no lamp, so it is always lit
signal-never = Rule { $rule } never applies: those above it take all its situations
signal-no-lamp = Rule { $rule }: the model has no lamp “{ $lamp }”
signal-uncovered = In some situations no rule applies, and the signal is dark and at stop
signal-no-model = There is no signal model { $model }
