import json

import pytest

from srmgen.common.manifest import MANIFEST_FILE, read_manifest
from srmgen.common.transaction import begin_transaction, list_files


def commit_file(directory, content):
    with begin_transaction(directory) as transaction:
        transaction.write("page.txt", content)
        transaction.commit()


def test_an_uncommitted_transaction_changes_nothing(tmp_path):
    with begin_transaction(tmp_path) as transaction:
        transaction.write("page.txt", b"first")
    assert list(tmp_path.iterdir()) == []


def test_an_unedited_file_is_replaced(tmp_path):
    commit_file(tmp_path, b"first")
    commit_file(tmp_path, b"second")
    assert list_files(tmp_path) == [MANIFEST_FILE, "page.txt"]
    assert (tmp_path / "page.txt").read_bytes() == b"second"


def test_an_edited_file_is_renamed(tmp_path):
    commit_file(tmp_path, b"first")
    (tmp_path / "page.txt").write_bytes(b"edited")
    commit_file(tmp_path, b"second")
    assert (tmp_path / "page.kept-1.txt").read_bytes() == b"edited"
    assert (tmp_path / "page.txt").read_bytes() == b"second"


@pytest.mark.parametrize(("name", "is_valid"), [("a/b.txt", True), ("../b.txt", False), ("/b.txt", False)])
def test_a_manifest_accepts_only_paths_inside_its_directory(tmp_path, name, is_valid):
    (tmp_path / MANIFEST_FILE).write_text(json.dumps({"checksums": {name: 1}}))
    assert read_manifest(tmp_path).checksums == ({name: 1} if is_valid else {})
