"""The catalog of Chinese messages, and the choice of language."""

import string

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from autograder.i18n import CATALOG_PATH
from support import ROOT, run_program


def list_fields(message):
    return sorted({tuple(map(str, parts[1:])) for parts in string.Formatter().parse(message) if parts[1]})


def test_every_message_is_translated_with_the_same_fields():
    with CATALOG_PATH.open("rb") as catalog_file:
        translations = {message.id: message.string for message in read_po(catalog_file) if message.id}
    message_ids = {found[2] for found in extract_from_dir(ROOT / "autograder", keywords={"_": None})}
    assert message_ids == translations.keys()
    assert [key for key, text in translations.items() if not text or list_fields(key) != list_fields(text)] == []


def test_the_cli_follows_the_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert "not in a course directory" in run_program(tmp_path, "xigua", "export", check=False).stderr
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    assert "不在课程文件夹里" in run_program(tmp_path, "xigua", "export", check=False).stderr
    assert "生成发给学生的作业包" in run_program(tmp_path, "xigua", "--help").stdout
