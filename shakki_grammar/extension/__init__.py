"""Extending the format. A `ChunkType` defines one tag, and a `Grammar` combines the extensions.

Start with `chunk_types.py` and `grammars.py`. The other modules each add one feature:

- `overrides.py`: dialects, and replacing rules by name.
- `long_values.py`: values that need more than one chunk.
- `nesting.py`: chunks inside another chunk's data.
- `computed.py`: chunks whose values are computed from the rest of the record.
- `players.py`: subclasses of `Player` that have extra fields.
"""
