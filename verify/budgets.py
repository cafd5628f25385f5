"""Set how much work fxx spends on each part of a job.

A search runs a solution on generated tests until one fails, and shrinking then simplifies that
test. The fork server runs many small tests without starting the program afresh for each test.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Budgets:
    """Where possible, a budget counts runs, not seconds, so that load cannot change a result."""

    # The default length of a search. Most faults show within the first second.
    search_seconds: float = 10
    # A search that has not run its minimum number of tests by this time is undecided.
    max_search_seconds: float = 900
    # The minimum number of tests from `make_input`: enough for each bug-prone shape at full size.
    drawn_tests: int = 700
    # The same minimum for `grade`: enough to include the first few tests of maximum size.
    short_drawn_tests: int = 570
    # The minimum number of tests from a generator, which costs a process for each test.
    seeded_tests: int = 200
    # The minimum for the built-in problem, HDU 5945. If None, `hdu5945/search.py` sets it.
    game_tests: int | None = None
    # Small tests are cheap in the fork server, so the minimum rises to this number there.
    fork_server_tests: int = 5000
    # Those extra tests may delay an accepted result by at most this many seconds.
    fork_server_seconds: float = 12
    # The solution's total time on batches (files of many cases), since it may be slow on each case.
    batch_seconds: float = 20
    # The solution's time in one round of the search for the slowest input. 0 skips the search.
    slowest_input_seconds: float = 20

    # The number of runs for shrinking one failure: enough for all HDU 5945 cases with X <= 64.
    shrink_runs: int = 120_000
    # The runs for shrinking a TLE or an MLE. Fewer are allowed, as each run is slow or large.
    shrink_runs_over_a_limit: int = 200
    # The solution's time and the reference's time while one failure is shrunk.
    shrink_seconds: float = 40
    reference_shrink_seconds: float = 20
    # A generator's text cannot be edited safely, so this many more seeds are tried instead.
    shrink_seeds: int = 2000

    # The reference's time for an answer that the job cannot do without.
    needed_answer_seconds: float = 10
    # The reference's time to solve a stored test, to check that test's answer file.
    confirming_seconds: float = 2
    # The reference's time for one input in the fork server. After that, it gets a normal run.
    forked_answer_seconds: float = 0.15
    # The reference's time for one input of a search, which can move on to another input.
    optional_answer_seconds: float = 0.5
    # The time for one call of a checker or validator, and for a call that tries it on garbage.
    checker_seconds: float = 20
    nonsense_seconds: float = 3

    # The number of inputs among which `generate` chooses its tests.
    candidates: int = 4000
