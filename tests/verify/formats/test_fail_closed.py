"""fxx gives no verdict for a package with a setting that it does not know."""

import pytest

from tests.verify.formats.samples import FPS, FULL_POLYGON, ICPC, POLYGON_XML, pairs, points, read

KEY = "surprise"
FLAT = pairs("1", "2", answer="out")
CASE = "input: 1.in, output: 1.out"
# Each package is valid when `@` is removed. The test then puts an unknown key in its place.
IN_YAML = [
    *(
        ICPC | {name: text}
        for name, text in [
            ("problem.yaml", "{name: Echo, @}"),
            ("problem.yaml", "limits: {memory: 99, @}"),
            ("problem.yaml", "limits: {time_multipliers: {ac_to_time_limit: 2, @}}"),
            ("problem.yaml", "grading: {objective: max, @}"),
            ("data/testdata.yaml", "{on_reject: break, @}"),
            ("data/secret/test_group.yaml", "{output_validator_args: [], @}"),
            ("data/secret/2.yaml", "{hint: a, @}"),
            ("submissions/submissions.yaml", "accepted: {authors: a, @}"),
        ]
    ),
    *(
        FLAT | {name: text}
        for name, text in [
            ("config.yaml", "{time: 1s, @}"),
            ("config.yaml", f"subtasks: [{{cases: [{{{CASE}}}], @}}]"),
            ("config.yaml", f"cases: [{{{CASE}, @}}]"),
            ("init.yml", "{test_cases: [{in: 1.in, out: 1.out}], @}"),
            ("init.yml", "test_cases: [{in: 1.in, out: 1.out, @}]"),
            ("init.yml", "test_cases: [{batched: [{in: 1.in, out: 1.out}], @}]"),
            ("init.yml", "{test_cases: [{in: 1.in, out: 1.out}], checker: {name: floats, @}}"),
            ("config.yml", "{1.in: {timeLimit: 1000}, @}"),
            ("config.yml", "1.in: {timeLimit: 1000, @}"),
            ("fxx.yml", "{subtasks: [], @}"),
            ("fxx.yml", "subtasks: [{points: 100, tests: [1.in], @}]"),
        ]
    ),
    pairs("testdata/1") | {"problem.yaml": "{title: Echo, @}"},
]
ELEMENTS = "judging testset tests groups files assets checker validators solution"
PACKAGES = [
    *((files, f"{KEY}: 1") for files in IN_YAML),
    (ICPC | {"domjudge-problem.ini": "timelimit=1\n@\n"}, f"{KEY}=1"),
    *(
        ({"problem.xml": FPS.replace(end, f"@{end}")}, f"<{KEY}>1</{KEY}>")
        for end in ("</item>", "</fps>")
    ),
    *(
        (FULL_POLYGON | {"problem.xml": POLYGON_XML.replace(end, f"@{end}", 1)}, f"<{KEY}/>")
        for end in (f"</{name}>" for name in ("problem", *ELEMENTS.split()))
    ),
]


def filled(files, insert):
    return {name: text.replace("@", insert) for name, text in files.items()}


@pytest.mark.parametrize(("files", "key"), PACKAGES)
def test_an_unknown_key_is_named_and_never_gives_exit_code_0_or_1(fxx, write, files, key):
    assert read(write(filled(files, ""))).tests
    folder = write(filled(files, key))
    for command in "cat", "echo wrong":
        done = fxx("judge", "--cmd", command, folder)
        assert (done.code, f"`{KEY}`" in done.err) == (3, True)
    assert KEY in read(folder, ignores_unsupported=True).ignored[0]


@pytest.mark.parametrize("command", ["audit", "shrink --cmd cat", "grade class"])
def test_every_command_stops_at_an_unknown_key(fxx, write, save, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    save("class/ann.py", "print(input())")
    done = fxx(*command.split(), write(ICPC | {"problem.yaml": f"{KEY}: 1"}))
    assert (done.code, KEY in done.err) == (3, True)


def test_ignore_unsupported_continues_and_reports_what_was_ignored(fxx, write):
    folder = write(ICPC | {"problem.yaml": f"{KEY}: 1"})
    done = fxx("judge", "--cmd", "cat", folder, "--ignore-unsupported")
    assert (done.code, KEY in done.out) == (0, True)


def test_a_bad_value_does_not_discard_the_other_keys(write):
    folder = write(ICPC | {"problem.yaml": "limits: {memory: plenty, time_limit: 7}"})
    test_set = read(folder, ignores_unsupported=True)
    assert test_set.settings.milliseconds == 7000
    assert "memory: 'plenty'" in test_set.ignored[0]


def test_a_setting_that_affects_only_the_score_drops_only_the_score(fxx, write):
    files = {"problem.yaml": "type: scoring", "data/testdata.yaml": "grading: custom"}
    report = fxx("judge", "--cmd", "cat", write(ICPC | files), "--json").json
    assert (report["verdict"], report["score"]) == ("AC", None)
    assert "`grading: 'custom'`" in " ".join(report["notes"])


@pytest.mark.parametrize(
    ("files", "code", "fragment"),
    [
        (ICPC | {"problem.yaml": "validation: custom multi-pass"}, 2, "multi-pass"),
        (ICPC | {"problem.yaml": "type: [pass-fail, multi-pass]"}, 2, "multi-pass"),
        (ICPC | {"problem.yaml": "limits:\n\tmemory: 1"}, 3, "not valid YAML"),
        (ICPC | {"problem.yaml": "validator_flags: shuffle"}, 3, "`shuffle`"),
        (ICPC | {"problem.yaml": "languages: [cpp]"}, 3, "languages"),
        (ICPC | {"data/secret/2.files/table.txt": ""}, 3, "files of its own"),
        (ICPC | {"static_validator/check.py": ""}, 3, "static_validator"),
        (FLAT | {"config.yaml": "type: interactive"}, 2, "interactive"),
        (FLAT | {"init.yml": "signature_grader: {entry: a.c}"}, 3, "signature_grader"),
        (FLAT | {"interactor.cpp": ""}, 2, "interactive"),
        ({"problem.xml": FPS.replace('"s"', '"mb"')}, 3, "time_limit in `mb`"),
        (FULL_POLYGON | {"problem.xml": ""}, 3, "may be damaged"),
        (ICPC | {"data/testdata.yaml": "grading: custom"}, 3, "custom grader"),
        (ICPC | {"data/testdata.yaml": "grader_flags: ignore_sample"}, 3, "`ignore_sample`"),
        (FLAT | {"task.yaml": ""}, 3, "task.yaml"),
        (
            FLAT | {"config.yml": "1.in: {timeLimit: 1}\n2.in: {timeLimit: 2}"},
            3,
            "different limits",
        ),
    ],
)
def test_an_unsupported_feature_is_named(fxx, write, files, code, fragment):
    done = fxx("judge", "--cmd", "cat", write(files))
    assert (done.code, fragment in done.err) == (code, True)


@pytest.mark.parametrize(
    ("files", "fragment"),
    [
        ({"problem.yaml": "", **pairs("data/sample/1")}, "only samples"),
        (ICPC | {"data/secret/3.ans": "3\n"}, "lacks data/secret/3.in"),
        (FLAT | {"config.yaml": f"cases: [{{{CASE}}}, {{input: 9.in}}]"}, "lacks 9.in"),
    ],
)
def test_missing_tests_make_a_pass_undecided_but_not_a_failure(fxx, write, files, fragment):
    done = fxx("judge", "--cmd", "cat", folder := write(files))
    assert (done.code, fragment in done.out) == (3, True)
    assert fxx("judge", "--cmd", "echo wrong", folder).code == 1


def test_only_the_tests_that_the_settings_name_count(write):
    test_set = read(write(FLAT | {"config.yaml": f"cases: [{{{CASE}}}]"}))
    assert (points(test_set, "1"), [*test_set.skipped]) == (100, ["2.in"])
