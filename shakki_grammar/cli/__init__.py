"""The `shakki` and `campo` commands. Here are their arguments, and all that only they need."""
