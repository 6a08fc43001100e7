"""The error that every format raises."""


class FormatError(ValueError):
    """Text is not in the format that it should be. The message says where, and what to change."""
