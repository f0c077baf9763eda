import errno
import os

import pytest

from eventcrawl.exporters.files import write_atomically
from eventcrawl.model.failures import CrawlError


def test_a_failure_halfway_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "calendar.ics"
    path.write_text("old")

    def chunks():
        yield "new" * 10_000
        assert path.read_text() == "old"
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(CrawlError, match="No space left"):
        write_atomically(path, chunks())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_link_and_its_files_permissions_survive(tmp_path):
    path, link = tmp_path / "calendar.ics", tmp_path / "link.ics"
    path.touch(mode=0o640)
    link.symlink_to(path)
    write_atomically(link, ["a\r\n", "ż"])
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("a\r\nż".encode(), 0o640)


def test_a_pipe_is_written_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, ["text"])
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"text", True)
    os.close(reader)
