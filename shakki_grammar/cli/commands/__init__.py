"""The commands of `shakki`, one to a module. Each has a `run`, and is imported only to be run."""
