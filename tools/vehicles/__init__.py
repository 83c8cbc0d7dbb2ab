"""The models of the built-in vehicles."""
