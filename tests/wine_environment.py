"""A Windows Python under Wine, with a Chinese system locale. Everything but xigua itself is cached in its directory."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

from support import BIN, ROOT

PYTHON_VERSION = "3.12"
LOCALE = "zh_CN.UTF-8"
# Program -> the Debian package or project that provides it.
REQUIRED_PROGRAMS = {
    "wine": "wine and wine64",
    "x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64",
    "localedef": "locales",
    "micromamba": "micromamba",
}
TIMEOUT_SECONDS = 1800


class WineEnvironment:
    def __init__(self, directory):
        self.directory = directory
        # A student's Python has the libraries only. The teacher's is a venv on it, with xigua.
        self.student_python = directory / "python" / "python.exe"
        self.teacher_python = directory / "venv" / "Scripts" / "python.exe"
        self.xigua = self.teacher_python.with_name("xigua.exe")
        self.drive_c = directory / "prefix" / "drive_c"
        self._site_packages = directory / "python" / "Lib" / "site-packages"
        # Wine derives the code page and the display language from LC_CTYPE and LC_MESSAGES, and passes every variable
        # on. LANG and LC_ALL stay unset, as on Windows; `sitecustomize` removes these two.
        self.variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(directory),
            "LOCPATH": str(directory / "locales"),
            "LC_CTYPE": LOCALE,
            "LC_MESSAGES": LOCALE,
            "WINEPREFIX": str(directory / "prefix"),
            "WINEDEBUG": "-all",
            # No .NET, browser, WMI or crash dialog; Microsoft's C runtime, which conda-forge ships, before Wine's.
            "WINEDLLOVERRIDES": "mscoree,mshtml,wbemprox,winedbg.exe=;ucrtbase=n,b",
        }

    def prepare(self):
        if missing := [package for program, package in REQUIRED_PROGRAMS.items() if not shutil.which(program)]:
            raise RuntimeError(f"The Wine tests need: {', '.join(missing)}")
        self.directory.mkdir(parents=True, exist_ok=True)
        dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
        self._run_once("prefix", self._create_prefix)
        self._run_once("python", self._install_python)
        self._run_once(f"libraries {dependencies}", self._install_libraries)
        self._install_xigua()

    def start_process(self, *arguments, cwd=None):
        """stderr is merged into stdout."""
        return subprocess.Popen(
            ["wine", *map(str, arguments)],
            cwd=cwd or self.drive_c,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def run(self, *arguments, cwd=None, expected_code=0):
        """The output, which Python encodes in the system's code page when it is redirected."""
        with self.start_process(*arguments, cwd=cwd) as process:
            try:
                output = process.communicate(timeout=TIMEOUT_SECONDS)[0].decode("gbk", "replace").replace("\r\n", "\n")
            finally:
                process.kill()
        assert process.returncode == expected_code, output
        return output

    def execute_notebook(self, notebook, directory):
        """Runs every cell in a kernel on the student's Python, and returns the notebook with its outputs."""
        manager = AsyncKernelManager()
        manager.kernel_spec.argv = ["wine", str(self.student_python), "-m", "ipykernel", "-f", "Z:{connection_file}"]
        timeouts = {"timeout": TIMEOUT_SECONDS, "startup_timeout": TIMEOUT_SECONDS}
        client = NotebookClient(nbformat.from_dict(notebook), km=manager, allow_errors=True, **timeouts)
        # As in JupyterLab. The kit fills in carried-over cells only for a front end that accepts input.
        client.on_notebook_start = lambda notebook: setattr(client.kc, "allow_stdin", True)
        # `independent` omits JPY_PARENT_PID, which a Windows kernel would take for a process handle.
        # Under Wine, Python does not start if its output is a file, as it is while pytest captures it.
        options = {"env": self.variables, "independent": True, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return client.execute(cwd=str(directory), cleanup_kc=True, **options)

    def stop_processes(self):
        """Those of this prefix only."""
        subprocess.run(["wineserver", "--kill"], env=self.variables, check=False)

    def _run_once(self, key, step):
        stamp_path = self.directory / f"stamp-{hashlib.sha256(key.encode()).hexdigest()[:12]}"
        if not stamp_path.exists():
            step()
            stamp_path.touch()

    def _create_prefix(self):
        (self.directory / "locales").mkdir(exist_ok=True)
        _run_on_linux("localedef", "-i", "zh_CN", "-f", "UTF-8", self.directory / "locales" / LOCALE)
        _run_on_linux("wine", "winecfg", "-v", "win10", env=self.variables)
        # Rust extension modules import ProcessPrng from a library that Wine 8 lacks. This one forwards to RtlGenRandom.
        if not (library_path := self.drive_c / "windows" / "system32" / "bcryptprimitives.dll").exists():
            exports_path, object_path = self.directory / "forward.def", self.directory / "empty.o"
            exports_path.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
            _run_on_linux("x86_64-w64-mingw32-as", os.devnull, "-o", object_path)
            _run_on_linux(
                "x86_64-w64-mingw32-ld", "--shared", "--entry=0", object_path, exports_path, "-o", library_path
            )

    def _install_python(self):
        shutil.rmtree(prefix := self.student_python.parent, ignore_errors=True)
        options = ["--yes", "--quiet", "--platform=win-64", "--override-channels", "--channel=conda-forge"]
        variables = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
        _run_on_linux("micromamba", "create", *options, "-p", prefix, f"python={PYTHON_VERSION}", "pip", env=variables)
        # On Linux, micromamba puts pure-Python packages in the POSIX layout, whose lib/ would also hide Lib/.
        for posix_directory in prefix.glob("lib/python*/site-packages"):
            shutil.copytree(posix_directory, self._site_packages, dirs_exist_ok=True)
        shutil.rmtree(prefix / "lib", ignore_errors=True)

    def _install_libraries(self):
        options = [f"--python-version={PYTHON_VERSION}", "--python-platform=windows", "--only-binary=:all:"]
        _run_on_linux(
            BIN / "uv", "pip", "install", "-q", *options, "--target", self._site_packages, "-r", ROOT / "pyproject.toml"
        )
        (self._site_packages / "sitecustomize.py").write_text(
            "import _winapi, os\n"
            "del _winapi.CopyFile2  # not implemented in Wine 8; shutil has a fallback\n"
            "os.environ.pop('LC_MESSAGES', None)\n"
        )

    def _install_xigua(self):
        shutil.rmtree(venv_directory := self.directory / "venv", ignore_errors=True)
        wheel_directory = venv_directory / "wheels"
        _run_on_linux(BIN / "uv", "build", "-q", "--wheel", "--python", sys.executable, "-o", wheel_directory, ROOT)
        self.run(self.student_python, "-m", "venv", "--system-site-packages", "--without-pip", ".", cwd=venv_directory)
        options = ["--no-index", "--no-deps", "--ignore-installed", "--no-compile"]
        wheel_names = [path.name for path in wheel_directory.glob("*.whl")]
        self.run(self.teacher_python, "-m", "pip", "install", *options, *wheel_names, cwd=wheel_directory)


def _run_on_linux(*arguments, env=None):
    subprocess.run(list(map(str, arguments)), env=env, check=True, stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS)
