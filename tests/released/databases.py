"""Keeping a database in a release's folder, and bringing it back."""

import gzip
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from tests.support.postgres import find_programs

DATA = Path(__file__).with_name("data")
RELEASES = sorted(folder for folder in DATA.glob("*") if folder.is_dir())


def kind_of(url):
    return url.partition(":")[0]


def keep(url, folder):
    if kind_of(url) == "sqlite":
        with closing(sqlite3.connect(_path(url))) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (folder / "sqlite.db.gz").write_bytes(gzip.compress(_path(url).read_bytes(), mtime=0))
    else:
        dump = _run("pg_dump", "--no-owner", url).splitlines(keepends=True)
        # An older psql does not know these commands.
        lines = [line for line in dump if not line.startswith((b"\\restrict", b"\\unrestrict"))]
        (folder / "postgresql.sql.gz").write_bytes(gzip.compress(b"".join(lines), mtime=0))


def restore(folder, url):
    """`url` names an empty database."""
    if kind_of(url) == "sqlite":
        _path(url).write_bytes(gzip.decompress((folder / "sqlite.db.gz").read_bytes()))
    else:
        dump = gzip.decompress((folder / "postgresql.sql.gz").read_bytes())
        _run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url, input=dump)


def _path(url):
    return Path(url.removeprefix("sqlite:///"))


def _run(program, *words, **options):
    command = [find_programs() / program, *words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout
