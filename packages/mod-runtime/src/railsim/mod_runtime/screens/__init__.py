"""What the screens in a cab show."""
