"""PGN. `files.py` has the format and writes it, and `reader.py` reads it with all the others.

`words` and `grammar` give the tree of `syntax`, which `rules`, `missing` and `doubts` judge.
`playing` then finds the position, and `details` the players and the date.
"""
