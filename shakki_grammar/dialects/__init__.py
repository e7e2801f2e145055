"""What a dialect, or a user's grammar, spells in its own way.

`replacements` puts other parsers in the place of rules, and `spelling` asks what they then say.
"""
