"""What each `editorial` command does. `cli` only reads the arguments."""


class UsageError(Exception):
    pass
