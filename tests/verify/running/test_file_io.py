import pytest

from tests.programs import ZOO, right_cpp

pytestmark = pytest.mark.needs("g++")
FILES = """
#ifndef ONLINE_JUDGE
    freopen("game.in", "r", stdin), freopen("game.out", "w", stdout);
#endif
"""


@pytest.fixture
def judged(fxx, save):
    test = save("1.in", "2\n9 2 1\n11 3 3\n")
    return lambda source, *more: fxx("judge", source, test, "--file-io", "game", *more)


@pytest.mark.slow
def test_the_output_file_is_judged_and_stdout_is_ignored(judged, save):
    assert (
        judged(save("a.cpp", right_cpp(before=f'puts("debug"), fflush(stdout);{FILES}'))).code == 0
    )
    result = judged(save("b.cpp", right_cpp()))
    assert (result.code, "wrote nothing to game.out" in result.out) == (1, True)


def test_a_flood_into_the_file_is_stopped(judged, save):
    flood = save("a.cpp", right_cpp(before=FILES, after='for (int i = 0; i < 1e7; i++) puts("1");'))
    assert judged(flood, "--json").json["verdict"] == "OLE"


@pytest.mark.slow
def test_stress_finds_a_fault_and_its_replay_keeps_the_option(fxx, save):
    source = save("a.cpp", right_cpp(before=FILES, each="answer += x == 7;"))
    report = fxx("stress", source, "--file-io", "game", "--json").json
    assert (report["input"], report["replay"][-14:]) == ("1\n7 1 1\n", "--file-io game")


@pytest.mark.parametrize("more", [["--file-io", "../a"], ["--file-io", "a.in"], ["--cmd", "cat"]])
def test_a_bad_file_name_or_a_shell_command_is_refused(fxx, more):
    solution = [] if "--cmd" in more else [ZOO["dp.cpp"]]
    result = fxx("stress", *solution, "--file-io", "a", *more)
    assert (result.code, "--file-io" in result.err) == (2, True)
