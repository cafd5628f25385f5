import zipfile

import pytest

from verify.errors import Refused
from verify.jobs.submissions import collect

MAIN = "int main() {}"


def found(source):
    with collect(source, "game") as handed:
        named = {s.name: getattr(s.source, "name", None) for s in handed.submissions}
        return named, list(handed.skipped)


def test_each_student_has_one_program(save, tmp_path):
    for name, text in {
        "2.cpp": MAIN,
        "10.PY": "",
        "notes.txt": "",
        "pascal.pas": "",
        "helper/src/lib.cpp": "int f(); // main()",
        "helper/src/b.cpp": MAIN,
        "imports/a.py": "",
        "imports/b.py": "from a import f",
        "named/game.cpp": MAIN,
        "named/other.cpp": MAIN,
        "two/a.cpp": MAIN,
        "two/b.cpp": MAIN,
        "essay/essay.docx": "",
    }.items():
        save(f"school/class/{name}", text)
    (tmp_path / "school/class/empty").mkdir()
    mains = {"2.cpp": "2.cpp", "10.PY": "10.PY", "helper": "b.cpp", "imports": "b.py"}
    mains |= {"named": "game.cpp", **dict.fromkeys(["pascal.pas", "two", "essay", "empty"])}
    assert found(tmp_path / "school") == found(tmp_path / "school/class") == (mains, ["notes.txt"])


def test_a_class_of_one_keeps_its_name(save, tmp_path):
    save("class/ann/main.cpp", MAIN)
    assert found(tmp_path / "class") == ({"ann": "main.cpp"}, [])


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_zip_keeps_chinese_names_and_stays_in_its_folder(tmp_path, encoding):
    name, archive = "张三".encode(encoding), tmp_path / "a.zip"
    with zipfile.ZipFile(archive, "w") as out:
        for each in f"./{'Q' * len(name)}.cpp", "../out.cpp", "__MACOSX/x.cpp":
            out.writestr(each, MAIN)
    archive.write_bytes(archive.read_bytes().replace(b"Q" * len(name), name))
    assert found(archive) == ({"张三.cpp": "张三.cpp"}, ["../out.cpp"])


def test_no_submission(save):
    with pytest.raises(Refused, match="no submission"):
        found(save("class/notes.txt", "").parent)
