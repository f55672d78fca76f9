"""The errors that a user can cause."""


class SymcircError(Exception):
    """The base of every error that a user can cause."""


class InputError(SymcircError, ValueError):
    """A formula, number, domain or file is malformed."""


class LimitError(InputError):
    """The input is past a stated limit."""


class InvalidCertificate(SymcircError):
    """A certificate is damaged, or one of its steps does not follow."""


class Rejected(SymcircError):
    """A rule could not verify one of its premises. This says nothing about the claim."""


class Undefined(Rejected):
    """A gate may receive a value outside its domain."""


def require(condition: bool, reason: str) -> None:
    """Go on only if `condition` was proved; a ball comparison reads False when in doubt."""
    if condition is not True:
        raise Rejected(reason)
