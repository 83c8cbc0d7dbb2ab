"""Turns OpenStreetMap and elevation data into a line."""

from railsim.content.importer.line_import import Imported, import_line

__all__ = ["Imported", "import_line"]
