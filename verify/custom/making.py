"""Generate the tests that a Polygon package describes but does not contain, and cache them."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from verify.custom.helpers import LIMITS, Helper
from verify.custom.inputs import cleaned
from verify.custom.package import JuryPrograms
from verify.errors import ProblemFailed, Undecided
from verify.formats import listing
from verify.formats.listing import Entry
from verify.running import cache
from verify.running.pool import Pool
from verify.running.threads import Progress


def make_missing_tests(package: JuryPrograms, progress: Progress) -> Mapping[str, Entry]:
    """Return the missing input and answer files, keyed by their paths in the package."""
    unmade, main = package.programs.unmade, package.programs.main
    assert main
    commands = [test.source for test in unmade if not isinstance(test.source, Entry)]
    roles = {main: "main solution"} | {command[0]: "generator" for command in commands}
    for name in roles:
        package.build(name)
    with Pool(1) as pool:
        helpers = {name: _built(package, role, name, pool) for name, role in roles.items()}

        def fill(folder: Path) -> list[Path]:
            for number, test in enumerate(unmade):
                progress("making the package's tests", number / len(unmade))
                if isinstance(test.source, Entry):
                    data = cleaned(test.source.read())
                else:
                    generator, *args = test.source
                    if not (data := _output(helpers[generator], args, b"", test.input)):
                        raise Undecided(f"undecided: {generator} prints nothing for {test.input}")
                    (folder / f"{number}.in").write_bytes(data)
                if not package.programs.interactor:  # An answer then takes a dialogue, later.
                    answer = _output(helpers[main], [], cleaned(data), test.answer)
                    (folder / f"{number}.ans").write_bytes(answer)
            return []

        # A built program's path contains a hash of its sources, so `argv` can serve as a cache key.
        programs = [(helper.program.argv, helper.program.file_io) for helper in helpers.values()]
        sources = [
            sha256(test.source.read()).digest() if isinstance(test.source, Entry) else test.source
            for test in unmade
        ]
        folder = cache.entry(repr(("tests", programs, sources)), fill)
    files = {test.answer: folder / f"{n}.ans" for n, test in enumerate(unmade)}
    files |= {test.input: folder / f"{n}.in" for n, test in enumerate(unmade)}
    return {name: listing.file_entry(path) for name, path in files.items() if path.exists()}


def _built(package: JuryPrograms, role: str, name: str, pool: Pool) -> Helper:
    if helper := package.helper(role, name, pool):
        return helper
    raise Undecided(f"undecided: the package's tests cannot be made. {package.cause(name)}")


def _output(helper: Helper, args: Sequence[str], stdin: bytes, file: str) -> bytes:
    done = helper.run(job := helper.job(args, stdin, LIMITS.cpu_seconds))
    if done.exit_code or done.stopped or len(done.stdout) > LIMITS.output_bytes:
        raise ProblemFailed(f"{file} could not be made: {helper.failure(job, done)}")
    return done.stdout
