"""The panels of the vehicle editor. Each only draws, and hands edits to the document."""
