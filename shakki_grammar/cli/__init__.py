"""The `shakki` and `campo` commands. They only take arguments and print."""
