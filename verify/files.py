"""Writing a file so that an interruption leaves the old one or the new one, never half of one."""

from __future__ import annotations

import os
import secrets
import shutil
from pathlib import Path


def write_atomically(path: Path | str, text: str | bytes) -> None:
    """Text is written as UTF-8. Missing folders are made; an old file's permissions are kept."""
    data = text.encode() if isinstance(text, str) else text
    path = Path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
