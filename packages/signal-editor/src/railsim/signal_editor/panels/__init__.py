"""The panels of the signal editor. Each only draws, and hands edits to the document."""
