"""The student's `check`."""

import functools
import inspect
import io
import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from melon.checking.calling import Namespace, build_error_outcome, call_all
from melon.checking.failure_report import format_failure, render_side_by_side
from melon.checking.grading import Verdict, grade_exercise
from melon.checking.serialization import JsonValue
from melon.checking.spec import FORMAT, Outcome, Spec
from melon.checking.timeout import iterate_with_timeout
from melon.rendering.picture import Picture
from melon.study import carry
from melon.study.carry import PASSED
from melon.study.outline import Outline
from melon.study.quiz import MAGIC_NAME, check_quiz
from melon.study.short_errors import install_short_errors
from melon.study.summary import Status, format_summary

DEPRECATION = (
    "⚠ 你的代码用到了即将删除的写法。它现在还能运行，在评分用的新版本（如 pandas 3）里却可能出错，请改掉：\n  {message}"
)
CALL_TIMEOUT_SECONDS = 10


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback through the kit."""
        return str(self).splitlines()


class Checker:
    """一课的自测。check("entropy") 用公开的数据检查你写的 entropy。"""

    def __init__(self, lesson: str) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors in ("strict", "surrogateescape"):
            sys.stdout.reconfigure(errors="replace")  # outside a kernel the encoding may be GBK, which has no ✓
        name = f"{lesson}.checks.json"
        candidates = [Path(name), Path(__file__).parents[2] / name]
        path = next((candidate for candidate in candidates if candidate.exists()), None)
        if path is None:
            raise CheckFailed(f"找不到 {name}。请把整个压缩包解压，让它和笔记本待在同一个文件夹里。")
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format"] != FORMAT:
            raise CheckFailed(f"{name} 和 melon 文件夹不是同一个版本。请重新解压老师发的压缩包。")
        self._specs = {spec["name"]: Spec.from_record(spec) for spec in stored["exercises"]}
        # The version of each function that failed its last check.
        self._failed: dict[str, Any] = {}
        # Each function's last verdict that passed or timed out, with the notebook's functions at that time.
        self._reusable_verdicts: dict[str, tuple[Verdict, Namespace]] = {}
        self._lesson, self._outline = lesson, Outline(**stored.get("outline", {}))
        self._shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        if self._shell:
            self._shell.register_magic_function(self._run_quiz, "cell", MAGIC_NAME)
            install_short_errors(self._shell, self._specs, self._outline.demonstration_names)

    def __call__(self, name: Any) -> None:
        name = getattr(name, "__name__", name)
        if name not in self._specs:
            raise CheckFailed(f"这一课没有 {name} 这道题。可以检查的有：{'、'.join(self._specs)}")
        namespace = _get_caller_namespace()
        verdict = self._grade_function(name, namespace)
        diagnosis = verdict.diagnosis
        if diagnosis is None:
            self._failed.pop(name, None)
            print(PASSED.format(name=name) + f"了全部 {len(self._specs[name].cases)} 组公开数据。")
            if verdict.deprecation:
                print(DEPRECATION.format(message=verdict.deprecation))
            return
        self._failed[name] = namespace.get(name)
        referenced_names = getattr(getattr(namespace.get(name), "__code__", None), "co_names", ())
        failed_dependencies = [
            k
            for k, failed in self._failed.items()
            if k != name and k in referenced_names and namespace.get(k) is failed
        ]
        if failed_dependencies and diagnosis.title:
            diagnosis.hints = []
            diagnosis.hint = (
                f"它用到的 {'、'.join(failed_dependencies)} 上次没有通过检查。先把那里改对，再回来看这道题。"
            )
        if "get_ipython" in namespace and (svgs := diagnosis.render_trees()):
            from IPython.display import display

            display(Picture(render_side_by_side(svgs)))
        raise CheckFailed(format_failure(verdict, diagnosis)) from None

    def load_earlier_code(self, path: str | Path = "") -> None:
        """找到你以前写的函数，填进还没动过的单元格。path 是以前的笔记本或它所在的文件夹，不填就在附近找。"""
        print(carry.load_earlier_code(self._shell, self._lesson, self._outline, self._specs, str(path)))

    def show_summary(self) -> None:
        """列出哪些函数通过了自测，哪些简答题还是空的。"""
        namespace = _get_caller_namespace()
        statuses = {name: self._get_status(name, namespace) for name in self._specs}
        print(format_summary(self._lesson, self._outline, statuses, namespace))

    def _run_quiz(self, line: str, cell: str) -> None:
        from IPython.display import Markdown, display

        quizzes = self._outline.quizzes
        if (name := line.strip()) not in quizzes:
            raise CheckFailed(f"第一行被改动了。%%{MAGIC_NAME} 后面应该是其中之一：{'、'.join(quizzes)}")
        display(Markdown(check_quiz(quizzes[name], cell, self._shell.user_ns)))

    def _grade_function(self, name: str, namespace: Namespace) -> Verdict:
        verdict = grade_exercise(self._specs[name], functools.partial(_call_function, namespace))
        self._reusable_verdicts.pop(name, None)
        if verdict.passed or verdict.timed_out:
            self._reusable_verdicts[name] = verdict, {k: v for k, v in namespace.items() if inspect.isfunction(v)}
        return verdict

    def _get_status(self, name: str, namespace: Namespace) -> Status:
        verdict, functions = self._reusable_verdicts.get(name, (None, {}))
        if verdict is None or any(namespace.get(key) is not function for key, function in functions.items()):
            verdict = self._grade_function(name, namespace)
        if verdict.passed:
            return Status.PASSED
        return (
            Status.UNWRITTEN
            if _is_stub(namespace.get(name)) and not _find_syntax_error(namespace, name)
            else Status.FAILED
        )


def _get_caller_namespace() -> Namespace:
    """The globals of the code that called a method of `Checker`."""
    return sys._getframe(2).f_globals


def _call_function(
    namespace: Namespace, spec: Spec, inputs: list[list[JsonValue]], _substitutes: Sequence[str] = ()
) -> Iterable[Outcome]:
    if syntax_error := _find_syntax_error(namespace, spec.name):
        return [syntax_error] * len(inputs)
    return iterate_with_timeout(call_all(namespace, spec, inputs), CALL_TIMEOUT_SECONDS)


def _is_stub(function: Any) -> bool:
    return inspect.isfunction(function) and function.__code__.co_names == ("NotImplementedError",)


def _find_syntax_error(namespace: Namespace, name: str) -> Outcome | None:
    """A cell that failed to compile leaves an older function behind, which must not be judged instead."""
    if "get_ipython" not in namespace:
        return None
    cells = [cell for cell in namespace.get("_ih", []) if re.search(rf"^def\s+{name}\b", cell, re.MULTILINE)]
    try:
        compile(cells[-1] if cells else "", "<cell>", "exec")
    except SyntaxError as error:
        return build_error_outcome(error, namespace)
    return None
