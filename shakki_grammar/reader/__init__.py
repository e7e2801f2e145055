"""Takes text through the grammar and the checker, and explains the records that are corrupt.

`split` cuts a stream into records, with the help of `headers`. Each record gives a `Reading`. One
that is refused goes to `corrupt`, which reads as much of it as it can and hands it to `repair`.
"""
