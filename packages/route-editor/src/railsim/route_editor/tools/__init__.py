"""The tools. Each is a small state machine that is fed a `Pointer`, and needs no window."""
