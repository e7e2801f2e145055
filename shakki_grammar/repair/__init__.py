"""Mends a record whose text was edited while its counts were left alone.

`recount` finds the chunks by what they look like, and proposes ways to count them again. `names`
does the same for the name inside a player's data. `search` lets the grammar and the rules judge
each way, and `explain` puts the result into words. `overflow` finds a chunk that no size can mend.
`docs/repair.md` has the rules of repair.
"""
