"""Small packages in each format, for a problem whose answer is a copy of its input."""

from verify.formats.read import Reading, read_tests
from verify.formats.scoring import score


def pairs(*stems, answer="ans"):
    return {f"{s}.{suffix}": f"{n}\n" for n, s in enumerate(stems, 1) for suffix in ("in", answer)}


def read(folder, **how):
    return read_tests(folder, lambda *_: None, how=Reading(**how))


def points(test_set, *passed):
    """Return the score of a solution that passes only the tests whose stems end like `passed`."""
    names = [test.input.name for test in test_set.tests]
    assert not test_set.unscored
    return score(test_set.weights(), [n for n in names if n.removesuffix(".in").endswith(passed)])


ICPC = {
    "problem.yaml": "name: Echo\nlimits:\n  time_limit: 5\n",
    **pairs("data/sample/1", "data/secret/2"),
}
FPS = """<fps version="1.2"><item><title>Echo</title><time_limit unit="s">5</time_limit>
<test_input>1</test_input><test_output>1</test_output></item></fps>"""
# This checker follows testlib: it takes the input, output and answer, and exits with 1 for WA.
CHECKER = """import sys
output, answer = (open(name).read().split() for name in sys.argv[2:4])
sys.exit([word.lstrip("+") for word in output] != answer)
"""
POLYGON_XML = """<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="3" short-name="echo">
  <judging cpu-name="Intel" input-file="" output-file="">
    <testset name="tests">
      <time-limit>5000</time-limit>
      <memory-limit>268435456</memory-limit>
      <test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0" points="0"/>
        <test method="generated" cmd="gen 20" group="1" points="30"/>
        <test method="generated" cmd="gen 3000" group="2" points="70"/>
      </tests>
      <groups>
        <group name="0" points-policy="complete-group"/>
        <group name="1" points-policy="complete-group"/>
        <group name="2" points-policy="complete-group">
          <dependencies><dependency group="1"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/olymp.sty"/></resources>
    <executables>
      <executable><source path="files/gen.py" type="python.3"/></executable>
    </executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>
      <solution tag="wrong-answer"><source path="solutions/cap.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>
"""
# Polygon's "standard" package omits generated tests and answers, but has the checker's unit tests.
POLYGON = {
    "problem.xml": POLYGON_XML,
    "tests/01": "1\r\n",
    "files/gen.py": "import sys\nprint(sys.argv[1])",
    "files/check.py": CHECKER,
    "files/val.py": "assert 1 <= int(input()) <= 5000",
    "files/tests/checker-tests/01": "7\n",
    "files/tests/checker-tests/01.a": "8\n",
    "solutions/main.py": "print(input())",
    "solutions/cap.py": "print(min(99, int(input())))",
}
FULL_POLYGON = POLYGON | {
    f"tests/0{n}{suffix}": f"{value}\n"
    for n, value in enumerate((1, 20, 3000), 1)
    for suffix in ("", ".a")
}
