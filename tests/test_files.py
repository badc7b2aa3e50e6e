import pytest

from evenhand import EvenhandError
from evenhand.files import replacing


def test_a_replaced_file_keeps_its_link_and_its_permissions(tmp_path):
    path, link = tmp_path / "private.csv", tmp_path / "link.csv"
    path.write_text("old")
    path.chmod(0o600)
    link.symlink_to(path)
    with replacing(link) as draft:
        draft.write_text("new")
        assert (draft.suffix, path.read_text()) == (".csv", "old")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o600)
    assert sorted(tmp_path.iterdir()) == [link, path]


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    def write_half():
        with replacing(path) as draft:
            draft.write_text("half")
            raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(EvenhandError, match=r"Cannot write .*out\.csv: No space left"):
        write_half()
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
