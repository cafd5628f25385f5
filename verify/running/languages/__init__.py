"""Map file suffixes to languages. A language is a function that makes a source file's Recipe."""

from pathlib import Path

from verify.running.languages import c_family, go, java, javascript, kotlin, python, rust
from verify.running.recipe import Language

LANGUAGES: dict[str, Language] = {
    ".c": c_family.c,
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++", ".C"), c_family.cpp),
    ".go": go.recipe,
    ".java": java.recipe,
    **dict.fromkeys(javascript.SUFFIXES, javascript.recipe),
    ".kt": kotlin.recipe,
    **dict.fromkeys((".py", ".py3"), python.recipe),
    ".rs": rust.recipe,
}
LANGUAGE_NAMES = "C, C++, Go, Java, JavaScript, Kotlin, Python or Rust"
HEADERS = ".h", ".hpp", ".hh", ".hxx"


def language_of(path: Path) -> Language | None:
    return LANGUAGES.get(path.suffix) or LANGUAGES.get(path.suffix.lower())


def is_c_family(path: Path) -> bool:
    return language_of(path) in (c_family.c, c_family.cpp)
