"""The ways to extend the format: `ChunkType` says what a tag means, and `Grammar` gathers them.

Start with `chunk_types.py` and `grammars.py`. The others have the overrides of rules, what takes
more than one plain chunk (`long_values`, `nesting`), and players with fields of their own.
"""
