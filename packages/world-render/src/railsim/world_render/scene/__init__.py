"""What to draw, as plain data. Nothing in here needs a graphics card."""
