"""Whether this system can confine student code, and what the user can do if it cannot."""

import shlex
import sys
import tempfile
from pathlib import Path, PurePath, PureWindowsPath

import psutil

from autograder.i18n import _
from autograder.io.packages import get_package_directory


def check_sandbox_support() -> str:
    """The reason why student code cannot be confined, or ""."""
    if sys.platform != "linux":
        return _("this is not Linux")
    import landlockpy

    try:
        if not landlockpy.supported():
            return _("this kernel has no Landlock")
    except OSError as error:
        reason = _("the Landlock system call was refused ({error}), as a container's seccomp profile may do")
        return reason.format(error=error)
    try:
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError):
        return _("libseccomp is not installed (Debian and Ubuntu call it libseccomp2)")
    # The directories that get a Landlock rule. The course directory gets none, so it may be anywhere.
    for directory in (sys.prefix, sys.base_prefix, get_package_directory("melon"), tempfile.gettempdir()):
        if _is_on_windows_drive(Path(directory).resolve()):
            reason = _(
                "{path} is on a Windows drive, where Landlock rules do not work in WSL. "
                "Keep Python, xigua and TMPDIR on the Linux file system, for example in ~/xigua-env"
            )
            return reason.format(path=directory)
    return ""


def format_refusal(reason: str, course_root: PurePath) -> str:
    """The error message for `reason`, with the steps to a system that can confine."""
    if isinstance(course_root, PureWindowsPath):
        steps = _(
            "To grade safely on this computer, use WSL2, the Linux that comes with Windows:\n"
            "1. In PowerShell, as administrator, run `wsl --install -d Ubuntu-24.04`, and restart the computer.\n"
            "2. Open Ubuntu from the Start menu, and choose a user name and a password. Type the rest there.\n"
            "3. sudo apt update && sudo apt install -y python3-venv libseccomp2\n"
            "4. python3 -m venv ~/xigua-env && . ~/xigua-env/bin/activate\n"
            "5. pip install /mnt/c/xigua (the directory from which you installed xigua; C:\\xigua is /mnt/c/xigua)\n"
            "6. cd {directory}\n"
            "7. Run `xigua serve --no-browser`, and open the address that it prints in your browser.\n"
            "Next time, open Ubuntu, run `. ~/xigua-env/bin/activate`, and continue at step 6."
        ).format(directory=shlex.quote(_convert_to_wsl_path(course_root)))
    else:
        steps = _("Confinement needs Linux 5.13 or later. In WSL2, `wsl --update` in PowerShell updates the kernel.")
    message = _(
        "Student code cannot be confined here: {reason}.\n"
        "{steps}\n"
        "If you trust every submission, add `--no-sandbox` to `xigua grade` or `xigua serve`:\n"
        "student code can then read and change your files."
    )
    return message.format(reason=reason, steps=steps)


def _is_on_windows_drive(path: Path) -> bool:
    """WSL mounts a Windows drive as type drvfs, or as type 9p with the option aname=drvfs."""
    try:
        mounts = [mount for mount in psutil.disk_partitions(all=True) if path.is_relative_to(mount.mountpoint)]
    except OSError:  # no mount table; the self-test still runs
        return False
    mounts.sort(key=lambda mount: len(mount.mountpoint))
    return bool(mounts) and (mounts[-1].fstype == "drvfs" or "aname=drvfs" in mounts[-1].opts)


def _convert_to_wsl_path(path: PureWindowsPath) -> str:
    """WSL does not mount network shares, so a UNC path gives a placeholder."""
    if not path.drive.endswith(":"):
        return "COURSE_DIRECTORY"
    return "/".join(["/mnt", path.drive[-2].lower(), *path.parts[1:]])
