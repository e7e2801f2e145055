"""The words for each way in which the grammar fails.

`table` turns the label of a rule into a code and a sentence, and `hints` guesses at the cause.
"""
