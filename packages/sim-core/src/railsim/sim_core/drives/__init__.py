"""Electric, diesel and steam drives, and the power supply that they need."""
