"""Takes text through the grammar and the checker, and explains the records that are corrupt.

`split` cuts a collection into records, and `record` reads one, giving a `Reading`. For a record
that the grammar refuses, `partial` reads as much as it can and `repair` looks for a way to mend it.
"""
