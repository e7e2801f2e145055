"""The modules that a student's `chunkIO.py` imports. This folder goes on its import path."""
