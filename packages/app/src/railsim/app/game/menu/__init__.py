"""The pages that lie over the title picture or over a run."""
