## Why something cannot be built

edit-points-too-close = Track needs two or more points, at least { $distance } m apart.
build-too-far = Nothing can be built more than { $distance } km from the origin.
build-water = Water is in the way.
build-uneven = The ground is too steep here.
build-in-the-way = { $kind ->
        [Town] A town
       *[other] A building
    } is in the way.
build-track-in-the-way = Track is in the way.
build-crosses-track = Track cannot cross other track. End on it to make a switch.
build-station-in-the-way = That would cut into the station { $name }.
build-train-in-the-way = Train { $train } is on that track.
build-needs-track = Point at track.
build-needs-deposit = A mine must stand on a deposit of ore or coal.
build-needs-station = It must stand beside a station.
build-no-towns = Towns cannot be built.
build-station-too-short = A station needs { $length } m of track with no switch.
build-signal-in-the-way = A signal or a station is too near.
build-signal-too-near = A signal needs { $distance } m to the next switch or buffer stop.
build-bad-name = A station needs a name of its own, of up to { $count } letters.
build-belt-ends = A belt leads from one building to another, or to a town.
build-belt-flows = These two have nothing for each other.
build-belt-exists = A belt links these two already.
build-belt-too-long = A belt reaches { $length } m at most. Beyond that, use a train.
build-nothing-there = There is nothing there.
build-nothing-to-undo = There is nothing to undo.
build-nothing-to-export = Lay some track first.
build-no-room-for-train = There is no room for the train here.
build-train-too-long = A train may be { $length } m long, so that it fits into a station.
build-way-taken = Another train has that track.
build-no-switch-ahead = There is no switch ahead.
build-switch-too-near = The switch is too near to be thrown.
build-no-such-train = there is no train `{ $train }`
build-no-such-station = there is no station `{ $name }`
build-bad-seed = a seed is a whole number from 0 to { $most }
build-bad-size = a world is endless (0), or from { $least } to { $most } m wide
build-not-a-world = it is not a free-build world
build-newer-format = it has format { $found }, but this railsim reads up to { $known }; update it
build-damaged = its content is damaged ({ $reason })
