"""The longer commands of `shakki`. Each module has a `run` function, and is imported on use."""
