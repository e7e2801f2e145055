"""Repairs a record whose text was edited while its counts were left alone.

`recount` finds the chunks by what they look like, and counts them again. `names` finds where the
name in a player's data may end. `search` lets the grammar and the rules judge each candidate, and
puts the result into words. `edits` changes the text. `docs/repair.md` has the rules of repair.
"""
