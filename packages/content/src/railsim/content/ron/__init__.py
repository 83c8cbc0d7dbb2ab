"""Rusty Object Notation: text to plain values, plain values to spec types, and back to text."""
