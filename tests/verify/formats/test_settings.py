"""Packages are judged and scored as their own judges would judge and score them."""

from xml.etree import ElementTree

import pytest
import yaml

from verify.formats.catalogue import LAYOUTS
from verify.formats.package import Package, TestGroup
from verify.formats.package import TestTexts as Pair
from verify.formats.read import read_tests
from verify.formats.scoring import score
from verify.formats.statement import Statement
from verify.running.model import MIB, Limits

FOLDERS = {"problem.yaml": "data/secret/"}
SAME_START = "return std::ifstream(args[2]).get() != std::ifstream(args[3]).get();"
WORDS = "make_input = lambda draw: str(draw.integer(1, 9))\nsolve = lambda _: 'NO\\n1.5'"


@pytest.fixture
def package(save, tmp_path):
    def write(name, config, answer="1", count=1):
        for n in range(1, count + 1):
            save(f"p/{FOLDERS.get(name, '')}{n}.in", f"{n}\n")
            save(f"p/{FOLDERS.get(name, '')}{n}.out", f"{answer}\n")
        save(f"p/{name}", config if isinstance(config, str) else yaml.safe_dump(config))
        return tmp_path / "p"

    return write


def cases(*numbers):
    return [{"input": f"{n}.in", "output": f"{n}.out"} for n in numbers]


def case(n, **more):
    return {"in": f"{n}.in", "out": f"{n}.out", **more}


def read(folder):
    return read_tests(folder, lambda *_: None)


def dmoj(**more):
    return {"test_cases": [case(1)], **more}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "config", "answer", "right", "wrong"),
    [
        ("problem.yaml", "", "NO 1", r"No\n1", "NO 1.0"),
        ("problem.yaml", "validator_flags: case_sensitive", "NO", "NO", "No"),
        ("problem.yaml", "validator_flags: space_change_sensitive", "a b", r"A b\n", r"a  b\n"),
        (
            "problem.yaml",
            "validator_flags: float_tolerance 1e-3",
            "1000 0",
            "1000.9 .0009",
            "1002 0",
        ),
        (
            "problem.yaml",
            "validator_flags: float_absolute_tolerance 1e-3",
            "1000",
            "1000.0009",
            "1000.9",
        ),
        (
            "problem.yaml",
            "validator_flags: float_relative_tolerance 1e-3",
            "1000 0",
            "1000.9 0",
            "1000 .0009",
        ),
        ("init.yml", dmoj(), "YES\n1 2", r"\nYES\n\n 1  2 ", "YES 1 2"),
        ("init.yml", dmoj(checker="floats"), "1000", "1000.0009", "1000.002"),
        (
            "init.yml",
            dmoj(checker={"name": "floatsabs", "args": {"precision": 2}}),
            "1000",
            "1000.009",
            "1000.02",
        ),
        ("config.yaml", {"cases": cases(1)}, "YES\n1 2", r"YES \r\n1 2\n\n", r"YES\n1  2"),
        ("config.yaml", {"cases": cases(1)}, "YES\n1", r"YES\n1", "YES 1"),
        ("config.yml", {"1.in": {"timeLimit": 1000}}, "YES\n1", r"YES \n1", "YES 1"),
    ],
)
def test_outputs_are_compared_as_on_the_judge(fxx, package, name, config, answer, right, wrong):
    folder = package(name, config, answer)
    codes = [
        fxx("judge", "--cmd", f"printf '{text}'", folder, "--plain").code for text in (right, wrong)
    ]
    assert codes == [0, 1]


@pytest.mark.parametrize(
    ("flags", "output", "code"),
    [
        (["--no-ignore-case"], "No 1000", 1),
        (["--absolute-tolerance", "0.01"], "No 1000.009", 0),
        (["--absolute-tolerance", "0.01"], "NO 1000.5", 1),
        (["--tolerance", "0"], "NO 1000.5", 1),
        ([], "NO 1000.5", 0),
    ],
)
def test_flags_override_the_package(fxx, package, flags, output, code):
    folder = package("problem.yaml", "validator_flags: float_tolerance 1e-3", "NO 1000")
    assert fxx("judge", "--cmd", f"echo {output}", folder, "--plain", *flags).code == code


def test_a_groups_validator_flags_apply(fxx, package, save):
    folder = package("problem.yaml", "", "1")
    save("p/data/testdata.yaml", "output_validator_flags: float_tolerance 0.1")
    assert fxx("judge", "--cmd", "echo 1.05", folder, "--plain").code == 0


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("problem.yaml", "validation: custom"),
        ("init.yml", dmoj(checker="checker.py")),
        ("config.yaml", {"cases": cases(1), "checker_type": "testlib"}),
    ],
)
def test_without_the_packages_checker_another_output_is_undecided(fxx, package, name, config):
    folder = package(name, config)
    assert [fxx("judge", "--cmd", f"echo {n}", folder, "--plain").code for n in (1, 2)] == [0, 3]


@pytest.mark.parametrize(
    ("name", "config", "others", "limits"),
    [
        ("problem.yaml", "limits: {memory: 512, time_limit: 2.5}", {}, (2500, 512)),
        ("problem.yaml", "", {".timelimit": "3\r\n"}, (3000, 1024)),
        (
            "problem.yaml",
            "",
            {"domjudge-problem.ini": "probid='A1'\rtimelimit = '4'"},
            (4000, 1024),
        ),
        ("config.yaml", {"time": "1.5s", "memory": "1g", "cases": cases(1)}, {}, (1500, 1024)),
        ("config.yaml", {"subtasks": [{"time": 700, "cases": cases(1)}]}, {}, (700, 256)),
        ("config.yml", {"1.in": {"timeLimit": 3000, "memoryLimit": 524288}}, {}, (3000, 512)),
    ],
)
def test_limits_are_read(package, save, name, config, others, limits):
    for other, text in others.items():
        save(f"p/{other}", text)
    settings = read(package(name, config)).settings
    assert (settings.milliseconds, settings.megabytes) == limits


@pytest.mark.slow
def test_the_packages_limits_apply_unless_an_option_overrides_them(fxx, package, save):
    folder = package("problem.yaml", "limits: {memory: 400}")
    hog = save("a.py", "big = b'1' * (300 << 20)\nprint(1)")
    done = fxx("judge", hog, folder, "--plain", "--time-limit", 60_000)
    assert (done.code, "60000 ms and 400 MB" in done.out) == (0, True)
    assert "MLE" in fxx("judge", hog, folder, "--plain", "--memory-limit", 200).out


CHAIN = [{"id": n, "score": 10 * n, "cases": cases(n), "if": [n - 1] * (n > 1)} for n in (1, 2, 3)]


@pytest.mark.parametrize(
    ("name", "config", "passed", "points"),
    [
        ("config.yaml", {"subtasks": CHAIN}, "23", 0),
        ("config.yaml", {"subtasks": CHAIN}, "12", 30),
        ("config.yaml", {"cases": cases(1, 2, 3)}, "3", 34),
        (
            "config.yaml",
            {"subtasks": [{"score": 20, "cases": cases(1)}, {"cases": cases(2, 3)}]},
            "23",
            80,
        ),
        (
            "config.yaml",
            {"subtasks": [{**CHAIN[0], "if": [2]}, *CHAIN[1:]]},
            "",
            "does not come before",
        ),
        ("init.yml", {"points": 5, "test_cases": [case(1), case(2), case(3, points=1)]}, "13", 6),
        ("init.yml", {"test_cases": [case(1, points=4), case(2, points=0), case(3)]}, "13", 4),
        ("init.yml", {"pretest_test_cases": [case(1)], "test_cases": [case(2), case(3)]}, "23", 0),
        (
            "init.yml",
            {"points": 9, "test_cases": [{"batched": [case(1), case(2)]}, case(3)]},
            "12",
            9,
        ),
        (
            "config.yml",
            {f"{n}.in": {"score": 10 * n, "subtaskId": 1} for n in (1, 2, 3)},
            "",
            "only the site",
        ),
        (
            "config.yml",
            {f"{n}.in": {"score": 20, "subtaskId": 0} for n in (1, 2, 3)},
            "",
            "only the site",
        ),
        ("config.yml", {f"{n}.in": {"score": 10 * n} for n in (1, 2, 3)}, "13", 40),
    ],
)
def test_the_score_is_the_judges_or_none_with_the_reason(package, name, config, passed, points):
    test_set = read(package(name, config, count=3))
    if isinstance(points, str):
        assert points in test_set.unscored
    else:
        assert (test_set.unscored, score(test_set.weights(), [f"{n}.in" for n in passed])) == (
            None,
            points,
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("layout", "flags", "accepted"),
    [
        ("icpc", [], [r"NO\n1.5", "NO 1.5"]),
        ("icpc", ["--ignore-case"], [r"NO\n1.5", "NO 1.5", r"No\n1.5"]),
        ("icpc", ["--absolute-tolerance", "0.1"], [r"NO\n1.5", "NO 1.5", r"NO\n1.55"]),
        ("dmoj", ["--absolute-tolerance", "0.1"], [r"NO\n1.5", r"NO\n1.55"]),
        *((layout, [], [r"NO\n1.5"]) for layout in ("dmoj", "hydro", "luogu", "fps")),
    ],
)
def test_a_generated_package_records_its_comparison(fxx, save, tmp_path, layout, flags, accepted):
    options = ["--problem", save("p.py", WORDS), "--format", layout, "--files", 2, *flags]
    assert fxx("generate", tmp_path / "p", *options).code == 0
    outputs = [r"NO\n1.5", "NO 1.5", r"No\n1.5", r"NO\n1.55"]
    codes = [
        fxx("judge", "--cmd", f"printf '{o}'", tmp_path / "p", "--plain").code for o in outputs
    ]
    assert codes == [int(output not in accepted) for output in outputs]


def test_a_generated_hdu_5945_package_records_its_comparison(fxx, certify_once, tmp_path):
    fxx("generate", tmp_path / "p", "--format", "dmoj", "--files", 1)
    one_line = (tmp_path / "p/1.out").read_text().replace("\n", " ")
    done = fxx("judge", "--cmd", f"echo {one_line}", tmp_path / "p")
    assert (done.code, "line by line" in done.out) == (1, True)


def built(answer="1\n", megabytes=256):
    statement = Statement([], [("Input", []), ("Output", [])], [("", "")])
    tests = [Pair("1\n", answer)] * 2
    return Package("a", "", "", Limits(1, megabytes * MIB), statement, {}, {}, [TestGroup(tests)])


def test_what_a_judge_would_refuse_is_avoided_or_warned_of(tmp_path):
    root = ElementTree.fromstring(LAYOUTS["fps"].files(built(""))["problem.xml"])
    assert [node.text for node in root.iter("test_output")] == ["\n", "\n"]
    long = built("1 " * 7 * MIB)
    assert yaml.safe_load(LAYOUTS["icpc"].files(long)["problem.yaml"])["limits"]["output"] == 28
    assert (
        yaml.safe_load(LAYOUTS["dmoj"].files(long)["init.yml"])["output_limit_length"] == 28 * MIB
    )
    warnings = [LAYOUTS["hydro"].review(tmp_path, built(megabytes=n)) for n in (512, 513)]
    assert (warnings[0], "512 MB" in warnings[1][0]) == ([], True)


@pytest.mark.slow
@pytest.mark.needs("g++")
@pytest.mark.parametrize(
    ("body", "warns"), [("", False), ("static_assert(__cplusplus > 201402);", True)]
)
def test_luogu_builds_a_checker_as_cpp14(fxx, save, tmp_path, body, warns):
    options = [
        "--problem",
        save("p.py", WORDS),
        "--checker",
        save("c.cpp", f"#include <fstream>\nint main(int, char **args) {{ {body} {SAME_START} }}"),
    ]
    done = fxx("generate", tmp_path / "p", "--format", "luogu", "--files", 2, *options)
    assert (done.code, "C++14" in done.out) == (0, warns)


@pytest.mark.parametrize(
    "pairs",
    [
        {"test1.txt": "test1.ans", "small.txt": "small.out"},
        {"in/empty_input.txt": "out/empty_input.txt", "in/long_output.txt": "out/long_output.txt"},
    ],
)
def test_names_with_no_role_word_or_two_are_paired(save, tmp_path, pairs):
    for name in *pairs, *pairs.values(), "notes.txt":
        save(f"p/{name}", "1\n")
    assert {t.input.name: t.answer.name for t in read(tmp_path / "p").tests} == pairs


@pytest.mark.slow
def test_force_moves_an_answer_aside_with_its_input(fxx, save, tmp_path):
    for name in "1.in", "1.ans", "7.in", "7.ans":
        save(f"d/{name}", "mine")
    fxx("generate", tmp_path / "d", "--problem", save("p.py", WORDS), "--files", 1, "--force")
    assert {path.name for path in (tmp_path / "d").iterdir()} == {"1.in", "1.out"}
    assert {path.name for path in (tmp_path / "d.kept").iterdir()} == {
        "1.in",
        "1.ans",
        "7.in",
        "7.ans",
    }
