"""FEN and EPD. One grammar reads both, `files.py` has FEN as a format, and `epd.py` EPD."""
