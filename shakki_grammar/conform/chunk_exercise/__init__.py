"""What is particular to the course's first exercise, `chunkIO.py`, which reads SHAKKI's chunks."""
