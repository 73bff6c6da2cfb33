"""The project's own error and warning."""


class DatascapeError(ValueError):
    """Bad input. The message is one line that names the file, line or column, and the cause."""


class DatascapeWarning(UserWarning):
    """Something the user should know about a result that was still produced."""
