"""Saving, loading, rewinding and replaying a run."""
