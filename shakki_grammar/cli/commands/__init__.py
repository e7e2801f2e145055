"""The longer commands of `shakki`. Each module has a `run`, and is imported only to be run."""
