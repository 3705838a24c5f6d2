"""The backup file: a line that names the format, a line with the SHA-256 of the rest, and a gzipped
SQLite database. Every later release must go on reading format 1.
"""

import gzip
import hashlib
import os
import re
import shutil
import zlib
from pathlib import Path
from tempfile import NamedTemporaryFile

FORMAT = 1
_TITLE = re.compile(rb"7-Up backup, format (\d+)\n")
_CHECKSUM_LINE = 65


class BackupError(Exception):
    """Its message tells the site's owner the cause."""


def pack(database: Path, path: Path) -> None:
    """`path` appears whole or not at all, and only its owner can read it."""
    with NamedTemporaryFile(dir=path.parent, prefix=".unfinished-", delete=False) as file:
        try:
            start = file.write(b"7-Up backup, format %d\n" % FORMAT)
            file.write(b" " * _CHECKSUM_LINE)
            with database.open("rb") as source, gzip.GzipFile("", "wb", 3, file) as packed:
                shutil.copyfileobj(source, packed)
            file.seek(start + _CHECKSUM_LINE)
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
            file.seek(start)
            file.write(f"{checksum}\n".encode())
            file.flush()
            os.fsync(file.fileno())
            file.close()  # Windows can't rename an open file.
            Path(file.name).replace(path)
        finally:
            try:
                file.close()
            finally:
                Path(file.name).unlink(missing_ok=True)


def unpack(path: Path, database: Path) -> None:
    damaged = BackupError(f"{path} is damaged or cut short: it doesn't match its checksum.")
    with path.open("rb") as file:
        title = _TITLE.fullmatch(file.readline(40))
        if not title:
            raise BackupError(f"{path} isn't a 7-Up backup.")
        if int(title[1]) > FORMAT:
            raise BackupError(f"{path} was made by a newer release of 7-Up. Upgrade first.")
        checksum, start = file.read(_CHECKSUM_LINE), file.tell()
        if checksum != f"{hashlib.file_digest(file, 'sha256').hexdigest()}\n".encode():
            raise damaged
        file.seek(start)
        try:
            with gzip.GzipFile(fileobj=file) as packed, database.open("wb") as target:
                shutil.copyfileobj(packed, target)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise damaged from None
