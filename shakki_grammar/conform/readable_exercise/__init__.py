"""What is particular to the second exercise, `human_writeable_IO.py`, on the readable format."""
