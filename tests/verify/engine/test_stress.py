import json
import shlex
import subprocess

import pytest

from tests.programs import ZOO, right_cpp

pytestmark = pytest.mark.needs("g++")


@pytest.fixture
def stressed(fxx, save, few_game_tests):
    return lambda *options, **parts: fxx("stress", save("a.cpp", right_cpp(**parts)), *options)


def test_json_save_and_replay(fxx, save, tmp_path):
    source = save("it's 解.cpp", ZOO["always_divides.cpp"].read_bytes())
    mine = save("out/1.in", "mine")
    report = fxx("stress", source, "--seed", 5, "--save", tmp_path / "out", "--json").json
    texts = ["1\n4 2 3\n", "1\n", "2\n"]
    assert [report[key] for key in ("input", "expected", "actual")] == texts
    assert (report["verdict"], report["seed"], report["flaky"]) == ("WA", 5, False)
    assert [(tmp_path / "out" / name).read_text() for name in ("2.in", "2.out")] == texts[:2]
    assert mine.read_text() == "mine"
    assert fxx(*shlex.split(report["replay"])[1:], "--json").json["input"] == report["input"]


@pytest.mark.slow
def test_the_first_failure_does_not_depend_on_jobs(fxx):
    command = "stress", ZOO["capped_reach.cpp"], "--seed", 0, "--json"
    runs = [fxx(*command, "--jobs", n).json for n in (1, 5)]
    assert len({(run["files"], run["cases"], run["input"]) for run in runs}) == 1


def test_an_ac_report_claims_no_proof(stressed):
    result = stressed()
    assert result.code == 0
    assert "Worst time" in result.out
    assert "not a proof" in result.out


@pytest.mark.slow
def test_state_left_between_cases(fxx):
    report = fxx("stress", ZOO["stale_table.cpp"], "--json").json
    assert report["input"] == "2\n3 1 1\n3 1 2\n"
    assert "needs an earlier case" in report["notes"][0]


@pytest.mark.slow
def test_undefined_behaviour_in_one_case_is_not_blamed_on_the_case_before(stressed):
    top = "#include <deque>\nstd::deque<int> empty;"
    report = stressed("--json", top=top, each="if (!t) answer += empty.front() * 0 + (i > 0);").json
    notes = " ".join(report["notes"])
    assert "even when it is alone" in notes and "earlier case" not in notes


@pytest.mark.slow
def test_a_fault_that_shows_only_alone(stressed):
    report = stressed("--json", each="answer += cases == 1 && x > 2;").json
    assert report["input"] == "1\n3 1 1\n"
    assert "alone" in report["notes"][0]


@pytest.mark.slow
def test_a_flaky_fault_is_called_flaky(stressed, tmp_path):
    once = f'answer += !access("{tmp_path}", F_OK) && fopen("{tmp_path}/once", "wx");'
    report = stressed("--json", each=once).json
    assert (report["verdict"], report["flaky"]) == ("WA", True)


@pytest.mark.slow
def test_one_slow_run_is_no_false_alarm(stressed, tmp_path):
    once = f'if (fopen("{tmp_path}/once", "wx")) for (volatile int i = 0;;) i = 1;'
    report = stressed("--json", "--time-limit", 100, before=once).json
    assert report["verdict"] == "AC"
    assert "not when run again" in report["notes"][0]


@pytest.mark.slow
def test_a_tle_is_not_shrunk_to_a_borderline_input(stressed):
    burn = "for (long end = x > 3 ? 500000 : x * k == 3 ? 130000 : 0; clock() < end;);"
    report = stressed("--json", "--time-limit", 100, top="#include <ctime>", each=burn).json
    assert (report["verdict"], report["input"]) == ("TLE", "1\n4 1 1\n")


@pytest.mark.slow
def test_a_borderline_mle_is_reported_as_borderline(stressed):
    hog = "static volatile char big[68 << 20]; for (int i = 0; i < 68 << 20; i += 4096) big[i] = 1;"
    report = stressed("--json", before=hog).json
    assert report["verdict"] == "MLE"
    assert "borderline" in report["notes"][-1]


@pytest.mark.slow
def test_shrinking_stops_at_its_cap(stressed, budgets):
    budgets["shrink_runs_over_a_limit"] = 0
    report = stressed("--json", "--time-limit", 50, each="for (volatile int i = x; i > 8;);").json
    assert report["input"] == "2\n9 2 1\n11 3 3\n"
    assert "best so far" in report["notes"][-1]


@pytest.mark.slow
def test_a_fault_that_only_the_sanitizers_see(stressed):
    parts = {"top": "#include <deque>", "each": "std::deque<int> q(t > 0); if (x > 1) q.front();"}
    assert stressed(**parts).code == 0
    report = stressed("--sanitize", "--json", **parts).json
    assert (report["verdict"], report["input"]) == ("RE", "1\n2 2 0\n")
    assert "only under --sanitize" in report["notes"][-1]


@pytest.mark.slow
def test_an_ac_needs_the_minimum_number_of_tests_however_short_the_time(fxx):
    result = fxx("stress", ZOO["intervals.cpp"], "--json")
    assert (result.code, result.json["files"], result.json["core_files"]) == (0, 510, 510)


def test_a_search_that_hits_its_time_cap_is_undecided(fxx, budgets):
    budgets["max_search_seconds"] = 0.001
    result = fxx("stress", ZOO["intervals.cpp"], "--json")
    assert (result.code, result.json["verdict"]) == (3, "UNDECIDED")
    text = fxx("stress", ZOO["intervals.cpp"]).out
    assert text.startswith("UNDECIDED") and "AC" not in text


@pytest.mark.slow
def test_a_failed_save_still_shows_the_counterexample(stressed, tmp_path):
    saved = tmp_path / "saved"
    spoil = f'if (!rmdir("{saved}")) fopen("{saved}", "w");'
    result = stressed("--save", saved, before=spoil, each="answer += x == 3;")
    assert (result.code, "3 1 1" in result.out, "not be saved" in result.err) == (2, True, True)


@pytest.mark.slow
def test_a_capped_stack_is_named_and_not_called_flaky(script, save):
    down = "int down(int n) { volatile int pad[9] = {}; return n ? down(n - 1) + pad[0] : 0; }"
    source = save("a.cpp", right_cpp(top=down, each="if (k == 1 && t == 1) answer += down(x);"))
    command = ["sh", "-c", 'ulimit -s 8192; exec "$@"', "sh", script, "stress", source, "--json"]
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    assert (report["verdict"], report["flaky"]) == ("RE", False)
    assert "caps the stack at 8 MB" in report["notes"][1]
