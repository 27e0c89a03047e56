"""Keeping root's files out of a data folder that a service's own user has to write to."""

import os
from pathlib import Path

from inkwright.models.errors import InkwrightError


def require_own(folder: Path) -> None:
    """Any other user is stopped by the folder's permissions, but root is not."""
    is_root = os.name == "posix" and os.geteuid() == 0
    if is_root and folder.exists() and (owner := folder.stat().st_uid):
        raise InkwrightError(
            f"{folder} belongs to user {owner}, whose bot could not use files that root makes"
            " there: run this as that user, as deploy/inkwright does."
        )


def require_one_owner(folder: Path) -> None:
    owner = folder.stat().st_uid
    for path in folder.rglob("*"):
        if path.lstat().st_uid != owner:
            raise InkwrightError(
                f"{path} is another user's: as root, run chown -R {owner} {folder}/"
            )
