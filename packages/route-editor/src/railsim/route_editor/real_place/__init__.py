"""Building from the real place: aerial imagery, farmland registers and detection."""
