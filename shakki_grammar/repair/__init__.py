"""Repairs a record whose text was edited by hand while its sizes were not updated.

Repair changes only chunk sizes and name lengths, and removes stray line breaks. It never changes a
record that still loads. It is this library's addition to the format.

- `recount` finds the chunks by what they look like, and counts their characters again.
- `names` finds where the name in a player's data may end.
- `search` tests each candidate repair with the grammar and the checker, and reports the result.
- `edits` applies the changes to the text.

The format has no checksum, so a rare edit can produce exactly the same text as a much more common
edit, and repair then assumes the common one. For that reason the note about a repaired player shows
the name and the pieces, and ``shakki fix --write`` keeps a backup.
"""
