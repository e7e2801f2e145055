"""Names a mistake in the caller's code where it is made, and says what to pass instead."""


def require(value: object, kind: type | tuple[type, ...], what_to_pass: str) -> None:
    """Raise `TypeError` unless `value` is of this kind."""
    if not isinstance(value, kind):
        shown = repr(value) if isinstance(value, str | type) else type(value).__name__
        raise TypeError(f"expected {what_to_pass}, not {shown}")
