"""How much work fxx spends on each part of a job. Tests pass in smaller budgets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Budgets:
    """Where possible a budget counts runs, not seconds, so that a busy machine changes nothing."""

    # The default length of a search. Most faults show within the first second.
    search_seconds: float = 10
    # A search that has not run its minimum number of tests by this time is undecided.
    max_search_seconds: float = 900
    # The minimum number of tests from `make_input`: enough to try every hard shape at full size.
    drawn_tests: int = 500
    # The same for `grade`: enough to include the first few tests of maximum size.
    short_drawn_tests: int = 370
    # The minimum number of tests from a generator, which costs a process for each test.
    seeded_tests: int = 200
    # The minimum number of tests for HDU 5945. None means all that `hdu5945/search.py` lists.
    game_tests: int | None = None
    # Small tests are cheap in the fork server, so the minimum rises to this number there.
    fork_server_tests: int = 5000
    # Those extra tests may delay an accepted result by at most this many seconds.
    fork_server_seconds: float = 12
    # The solution's time on batches. Some solutions clear megabytes of memory for every case.
    batch_seconds: float = 20
    # The solution's time in one round of the search for the slowest input. 0 turns that off.
    slowest_input_seconds: float = 20

    # The runs for shrinking one failure: enough for every case of HDU 5945 with X up to 64.
    shrink_runs: int = 120_000
    # The same for a TLE or an MLE, whose runs are slow and whose input has to stay large.
    shrink_runs_over_a_limit: int = 200
    # The solution's time and the reference's time while one failure is shrunk.
    shrink_seconds: float = 40
    reference_shrink_seconds: float = 20
    # A generator's text cannot be edited safely, so this many more seeds are tried instead.
    shrink_seeds: int = 2000

    # The reference's time for an answer that the job cannot do without.
    needed_answer_seconds: float = 10
    # Its time to confirm an answer file.
    confirming_seconds: float = 2
    # Its time for an input of a search, which can move on to another input.
    optional_answer_seconds: float = 0.5
    # One call of a checker or a validator, and one call on nonsense, where either may well hang.
    checker_seconds: float = 20
    nonsense_seconds: float = 3

    # The number of inputs among which `generate` chooses its tests.
    candidates: int = 4000
