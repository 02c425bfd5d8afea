"""Run by installed.sh in the new environment: every tracked file is installed, and the app serves the demo's class."""

import sys
import sysconfig
from pathlib import Path

from autograder.storage.course import Course
from support import LESSON
from web_app import start_app


def get_installed_path(tracked_name):
    """course/melon is a package of its own, and the rest of course/ is the template that `xigua init` copies."""
    name = tracked_name.replace("course/melon/", "melon/")
    return Path(sysconfig.get_path("purelib"), f"helpers/template/{name}" if name.startswith("course/") else name)


def main(tracked_files_path, demo_directory):
    tracked_names = Path(tracked_files_path).read_text().rstrip("\0").split("\0")
    missing_names = [name for name in tracked_names if not get_installed_path(name).is_file()]
    assert not missing_names, f"Not installed: {missing_names}"
    with start_app(Course(Path(demo_directory).resolve())) as app:
        assert "已评" in app.get_page("/xigua").text
        assert "模拟学生" in app.get_page(f"/xigua/assignments/{LESSON}").text
        assert app.get_page(f"/xigua/mark/{LESSON}").select("script")
    print(f"All {len(tracked_names)} files are installed, and the app serves the demo's class.")


if __name__ == "__main__":
    main(*sys.argv[1:])
