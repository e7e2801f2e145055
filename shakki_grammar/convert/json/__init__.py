"""Our JSON. `files.py` has the format, and `shape.py` checks a value and finds its place."""
