"""Takes text through the grammar and the checker, and explains the records that are corrupt.

`split` cuts a collection into records, and `record` reads one, giving a `Reading`. A record that
is refused goes to `corrupt`, which reads as much of it as it can and hands it to `repair`.
"""
