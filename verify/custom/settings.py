"""Read the settings of a problem file that stand in for command-line options.

They are read from the file's text, without running it. So fxx can start to compile the reference,
and knows which files to hide from a sandbox, before any of the user's code has run.
"""

import ast
from contextlib import suppress

# The roles of the programs that options can name.
ROLES = ("generator", "reference", "checker", "validator", "interactor")
# For each setting, what its value must be.
RULES = {
    "REFERENCE": 'a plain string, such as "brute.py"',
    "CHECKER": 'a plain string, such as "checker.cpp"',
    "INTERACTOR": 'a plain string, such as "interactor.cpp"',
    "TOLERANCE": "a plain number from 0 to under 1, such as 1e-6",
    "IGNORE_CASE": "True or False",
}
# A file that has a checker may use these names for its own purposes.
COMPARING = {"TOLERANCE", "IGNORE_CASE"}


def literal_settings(source: str) -> dict[str, object]:
    """Return the valid settings that the top level of the file assigns.

    >>> literal_settings("TOLERANCE = 1e-6\\nREFERENCE = 7\\nMOD = 13")
    {'TOLERANCE': 1e-06}
    """
    settings: dict[str, object] = {}
    with suppress(SyntaxError, ValueError):  # Running the file will report the error.
        for node in ast.parse(source).body:
            match node:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value))
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.Constant(value=value))
                ) if _is_valid(name, value):
                    settings[name] = value
                case ast.FunctionDef(name="check"):
                    settings["check"] = True
    has_checker = settings.pop("check", False) or "CHECKER" in settings
    return {name: v for name, v in settings.items() if not (has_checker and name in COMPARING)}


def _is_valid(name: str, value: object) -> bool:
    if name == "TOLERANCE":
        return isinstance(value, float | int) and type(value) is not bool and 0 <= value < 1
    if name == "IGNORE_CASE":
        return isinstance(value, bool)
    return name in RULES and isinstance(value, str) and bool(value.strip())
