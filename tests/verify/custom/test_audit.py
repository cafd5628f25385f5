"""Test `fxx audit` on the data and submissions of a user's problem."""

import pytest

pytestmark = [pytest.mark.needs("gcc"), pytest.mark.usefixtures("short_search", "brief_search")]
VALIDATOR = "import sys\nsys.exit(42 if int(input()) <= 300 else 43)\n"
SPINS = "for (volatile int i = 0; n > 1; i++);"


@pytest.fixture
def audit(fxx, save, c, tmp_path):
    save("p/problem.yaml", "name: Sums\n")
    save("p/input_validators/v.py", VALIDATOR)
    for name, text, answer in ("sample/1", "1\n5\n", 5), ("secret/2", "2\n3 4\n", 7):
        save(f"p/data/{name}.in", text)
        save(f"p/data/{name}.ans", f"{answer}\n")

    def run(submissions, *options):
        for name, fault in submissions.items():
            c(f"p/submissions/{name}.c", fault)
        done = fxx("audit", tmp_path / "p", "--json", *options)
        return done.code, done.json

    return run


def survivors(report):
    return {row["solution"][12:-2]: (row["input"], row["expected"]) for row in report["survivors"]}


@pytest.mark.slow
def test_a_sound_package_passes_and_lists_the_tests_that_each_solution_fails(audit):
    code, report = audit({"accepted/a": "", "wrong_answer/b": "sum += n == 2;"})
    assert (code, report["validated"], report["warnings"]) == (0, True, [])
    assert report["kills"] == {
        "submissions/accepted/a.c": [],
        "submissions/wrong_answer/b.c": ["data/secret/2.in"],
    }


@pytest.mark.slow
def test_each_submission_must_get_the_verdict_that_its_folder_names(audit):
    faults = {
        "accepted/a": "",
        "accepted/b": "sum++;",
        "wrong_answer/c": "abort();",
        "wrong_answer/d": "",
    }
    code, report = audit(faults)
    assert [row["solution"][12:-2] for row in report["mismatches"]] == [
        "accepted/b",
        "wrong_answer/c",
    ]
    assert (code, survivors(report)) == (1, {"wrong_answer/d": (None, None)})


def test_an_illegal_input_and_a_doubtful_answer_are_found(audit, save):
    save("p/data/secret/2.ans", "8\n")
    save("p/data/sample/3.in", "301\n")
    save("p/data/sample/3.ans", "0\n")
    code, report = audit({"accepted/a": "", "accepted/b": ";"})
    assert (code, [row["file"] for row in report["invalid"]]) == (1, ["data/sample/3.in"])
    assert (report["wrong_answers"], len(report["mismatches"])) == ([], 2)
    assert "no accepted solution gives the answer of data/secret/2.in" in report["warnings"]


@pytest.mark.slow
def test_time_decides_nothing_without_a_limit_or_a_solution_to_derive_one_from(audit):
    code, report = audit({"time_limit_exceeded/b": ""})
    assert (code, survivors(report), "--time-limit" in report["undecided"][0]) == (3, {}, True)
    code, report = audit({"accepted/c": SPINS}, "--time-limit", 100)
    assert (code, [*survivors(report)], len(report["mismatches"])) == (
        1,
        ["time_limit_exceeded/b"],
        1,
    )


def test_a_race_between_time_and_memory_is_undecided(audit):
    code, report = audit({"run_time_error/a": SPINS}, "--time-limit", 100)
    assert (code, "time or of memory first" in report["undecided"][0]) == (3, True)


@pytest.mark.slow
def test_an_accepted_solution_cannot_be_too_slow_for_the_limit_that_it_set(audit, monkeypatch):
    monkeypatch.setattr("verify.custom.time_limit._cached_seconds", lambda *_: 0.01)
    code, report = audit({"accepted/a": SPINS})
    assert (code, "its time varies" in report["undecided"][0]) == (3, True)


def test_a_validator_that_cannot_be_built_makes_the_audit_undecided(audit, save):
    save("p/input_validators/w.c", "int main( {")
    code, report = audit({"accepted/a": ""})
    assert (code, report["validated"]) == (3, False)


SHARED_FAULT = {"accepted/a": "sum += n > 2;", "accepted/b": "sum += n >= 3;", "accepted/c": ""}


@pytest.mark.slow
def test_two_that_share_a_fault_do_not_outvote_the_right_one(audit, problem, tmp_path):
    code, report = audit(SHARED_FAULT, "--problem", problem(""), "--save", tmp_path / "new")
    ((text, outputs),) = (row.values() for row in report["disagreements"])
    assert (code, survivors(report), text) == (1, {}, "3\n0 0 0\n")
    assert ([*outputs.values()], [*(tmp_path / "new").iterdir()]) == (["1\n", "1\n", "0\n"], [])


@pytest.mark.slow
def test_a_faulty_accepted_solution_does_not_convict_one_from_against(audit, problem, c):
    accepted = {"accepted/a": "sum += n > 2;"}
    code, report = audit(accepted, "--problem", problem(""), "--against", c())
    assert (code, report["survivors"], len(report["disagreements"])) == (1, [], 1)


@pytest.mark.slow
def test_a_check_can_name_the_culprits_and_no_answer_is_made_up(audit, problem):
    check = "def check(text, _, got):\n    return int(got) == sum(map(int, text.split()[1:]))"
    code, report = audit(SHARED_FAULT, "--problem", problem(check))
    assert (code, report["disagreements"]) == (1, [])
    assert survivors(report) == dict.fromkeys(["accepted/a", "accepted/b"], ("3\n0 0 0\n", None))


@pytest.mark.slow
def test_a_solution_that_is_filed_as_wrong_gets_a_test_from_the_accepted(audit, problem, tmp_path):
    faults = {"accepted/a": "", "wrong_answer/d": "sum -= n > 2;"}
    code, report = audit(faults, "--problem", problem(""), "--save", tmp_path / "new")
    assert (code, survivors(report)) == (1, {"wrong_answer/d": ("3\n0 0 0\n", "0\n")})
    assert (tmp_path / "new/1.out").read_text() == "0\n"


@pytest.mark.slow
def test_two_that_disagree_blame_neither_unless_a_reference_decides(audit, problem):
    faults = {"accepted/a": "sum += n > 2;", "accepted/b": ""}
    code, report = audit(faults, "--problem", problem(""))
    ((tie, outputs),) = (row.values() for row in report["disagreements"])
    assert (code, survivors(report), tie, [*outputs.values()]) == (
        1,
        {},
        "3\n0 0 0\n",
        ["1\n", "0\n"],
    )
    assert survivors(audit({}, "--problem", problem())[1]) == {"accepted/a": ("3\n0 0 0\n", "0\n")}


@pytest.mark.slow
def test_the_first_accepted_solution_may_be_the_one_that_crashes(audit, problem):
    code, report = audit(
        {"accepted/a": "if (n > 2) abort();", "accepted/b": ""}, "--problem", problem("")
    )
    assert (code, survivors(report)) == (1, {"accepted/a": ("3\n0 0 0\n", None)})


def test_generated_data_is_not_mistaken_for_hdu_5945(fxx, problem, tmp_path, few_candidates):
    data = tmp_path / "d"
    assert fxx("generate", data, "--problem", problem(), "--files", 9).code == 0
    done = fxx("audit", data)
    assert done.code == 3 and "9 tests (legality was not checked), 0 wrong answers" in done.out
    assert "nothing confirmed 9 of the 9 answers" in done.out
    (data / "2.out").write_text("77\n")
    (flaw,) = fxx("audit", data, "--problem", problem(), "--json").json["wrong_answers"]
    assert flaw["file"] == "2.out"


@pytest.mark.slow
def test_a_reference_with_undefined_behaviour_condemns_nobody(audit, problem, c):
    unsound = c("ref.c", "if (n > 2) sum += 1 + 0 * (shift = 1 << 11 * n);", "volatile int shift;")
    code, report = audit({"accepted/a": ""}, "--problem", problem(""), "--reference", unsound)
    assert (code, survivors(report), "cannot be trusted" in report["undecided"][0]) == (3, {}, True)
