"""Typed views of the state. Units are SI, and pressures bar."""
