"""What a reader asks of the journal before and after it lists the pages. The journal itself is slow to import."""

import os

from ..settings.project import Project

JOURNAL, PENDING, RESUME = "journal", "pending", "resume"
# It differs after any change to the wiki.
Mark = tuple[int, int]


def read_mark(project: Project) -> Mark:
    try:
        status = (project.state_dir / JOURNAL).stat()
    except OSError:
        return 0, 0  # never written to
    # The count of subfolders changes even where the clock is too coarse to.
    return status.st_mtime_ns, status.st_nlink


def may_be_unfinished(project: Project) -> bool:
    """Whether a change is half made, or has been set aside and may be taken up again."""
    return any(os.path.exists(project.state_dir / JOURNAL / name) for name in (PENDING, RESUME))
