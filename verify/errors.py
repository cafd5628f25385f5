"""The exceptions that end a command without a result. Their messages are shown to the user."""


class Error(Exception):
    """The base class of every error that fxx reports with a message instead of a traceback."""


class Undecided(Error):
    """fxx could not decide, as when a prover gave up. The solution may be right or wrong."""


class Refused(Error):
    """The command cannot proceed: its input or options are bad, or exceed one of fxx's limits."""


class CannotRun(Refused):
    """A program could not be built or started."""


class DoesNotCompile(CannotRun):
    """A program could not be built because of its source, and not because of the machine."""


class MissingTool(CannotRun):
    """The compiler or runtime that a program needs is not on the PATH."""


class ProblemFailed(Refused):
    """A problem file, reference, generator or checker failed. It is never the solution's fault."""


class CheckerUnfit(ProblemFailed):
    """A checker cannot be trusted at all, for example because it accepts nonsense as output."""


class AnswerRejected(ProblemFailed):
    """A checker rejects the expected output itself. `objection` is the reason that it gave."""

    def __init__(self, message: str, objection: str) -> None:
        super().__init__(message)
        self.objection = objection


class GeneratorFailed(ProblemFailed):
    """An input could not be generated. Any failure already found on other inputs still stands."""
