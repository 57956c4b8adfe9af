"""What every layer shares: the torch boundary, dtypes, per-thread state, the release switch and argument checks."""
