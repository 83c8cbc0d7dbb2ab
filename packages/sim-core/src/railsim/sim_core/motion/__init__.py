"""How trains move: along the track, on their wheels, and against each other."""
