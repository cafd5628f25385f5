"""Set up the interactor of an interactive problem: the user's program, `interact` or a jury's."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from verify.budgets import Budgets
from verify.custom import interactors
from verify.custom.helpers import Helper, ProblemFile
from verify.custom.inputs import TestInput
from verify.custom.interaction import Interaction, RecordChecker
from verify.custom.interactors import FunctionSeat, ProgramSeat, Seats
from verify.custom.package import JuryPrograms
from verify.errors import Refused, Undecided
from verify.formats.settings import Convention
from verify.running.pool import Pool


class OwnInteractor:
    """The user's interactor program, whose convention is not known until it has been tried."""

    def __init__(self, helper: Helper, new_folder: Callable[[], Path], budgets: Budgets) -> None:
        self._helper, self._new_folder, self._budgets = helper, new_folder, budgets
        self._convention: Convention | None = None

    def convention(self, test: TestInput) -> Convention:
        """Return the program's convention. The first call tries the program on `test`."""
        if not self._convention:
            with Pool(1) as pool:
                helper, seconds = replace(self._helper, pool=pool), self._budgets.nonsense_seconds
                folder = self._new_folder()
                self._convention = interactors.convention_of(helper, folder, test, seconds)
        return self._convention

    def interaction(self, checker: RecordChecker | None) -> Interaction:
        def convention(test: TestInput) -> Convention:
            if self.convention(test) is Convention.KATTIS and checker:
                cause = "a Kattis interactor gives the verdict by itself"
                raise Refused(f"{cause}: leave out the checker")
            return self.convention(test)

        seat = partial(ProgramSeat, self._helper, convention, self._new_folder, self._budgets, {})
        return Interaction(Seats(seat), checker=checker)


def of_function(file: ProblemFile, budgets: Budgets) -> Interaction:
    return Interaction(Seats(partial(FunctionSeat, file, budgets)))


def of_package(
    package: JuryPrograms,
    pool: Pool,
    new_folder: Callable[[], Path],
    budgets: Budgets,
    checker: RecordChecker | None,
) -> Interaction:
    jurys = package.programs.interactor
    assert jurys
    if not (helper := package.helper("interactor", jurys.name, pool)):
        raise Undecided(f"undecided: the problem is interactive. {package.cause(jurys.name)}")
    environment = interactors.UNBUFFERED if jurys.is_unbuffered else {}
    solutions_environment = interactors.UNBUFFERED if jurys.is_solution_unbuffered else {}
    seat = partial(
        ProgramSeat, helper, lambda _: jurys.convention, new_folder, budgets, environment
    )
    return Interaction(Seats(seat), jurys.ends_at_rejection, solutions_environment, checker)
