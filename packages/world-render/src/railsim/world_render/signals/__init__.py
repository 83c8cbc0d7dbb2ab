"""How signals look: generated after the signal book, or put together from the parts of a mod."""
