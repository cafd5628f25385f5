"""The ways in which a command can end without a result. Each message is for the user."""


class Error(Exception):
    pass


class Undecided(Error):
    """A prover or the machine gave up. This is never evidence for or against a solution."""


class Refused(Error):
    """The job cannot be done as asked: bad input, bad options, or a stated limit."""


class CannotRun(Refused):
    """A program could not be built or started."""


class DoesNotCompile(CannotRun):
    """The source is to blame, and not the machine."""


class MissingTool(CannotRun):
    """The compiler or runtime that a program needs is not on the PATH."""


class ProblemFailed(Refused):
    """A problem file, reference, generator or checker failed. It is never the solution's fault."""


class CheckerUnfit(ProblemFailed):
    """A checker accepts rubbish, so none of its verdicts can be used."""


class AnswerRejected(ProblemFailed):
    """A checker rejects the very output that it was given as the answer."""

    def __init__(self, message: str, objection: str) -> None:
        super().__init__(message)
        self.objection = objection


class GeneratorFailed(ProblemFailed):
    """An input could not be made. That casts no doubt on a fault that other inputs have shown."""
