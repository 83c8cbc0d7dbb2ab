"""How to draw it: one small class for each pass, on OpenGL 3.3."""
