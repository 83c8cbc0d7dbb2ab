"""Pieces of rolling stock, for the built-in models and for vehicles that bring none."""
