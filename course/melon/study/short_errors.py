"""Replaces the traceback with one line where the only cause is a function that is not written yet."""

import traceback
from collections.abc import Collection
from types import TracebackType
from typing import Any


def install_short_errors(shell: Any, function_names: Collection[str], demonstration_names: Collection[str]) -> None:
    def show_error(_shell: Any, kind: type, error: Exception, frames: TracebackType, tb_offset: Any = None) -> None:
        callers = [frame.f_code.co_name for frame, _ in traceback.walk_tb(frames)]
        if message := _describe_error(error, callers, function_names, demonstration_names):
            vars(error)["_render_traceback_"] = lambda: [message]
        shell.showtraceback((kind, error, frames), tb_offset=tb_offset)

    shell.set_custom_exc((NotImplementedError, NameError), show_error)


def _describe_error(
    error: Exception, callers: list[str], function_names: Collection[str], demonstration_names: Collection[str]
) -> str:
    if isinstance(error, NotImplementedError) and callers[-1] in function_names:
        return f"这一格要用到 {callers[-1]}，它还没有写好。写好并删掉 raise NotImplementedError() 以后，再回来运行。"
    name = error.name if type(error) is NameError else None
    if name in function_names:
        return f"这一格要用到 {name}，它还没有定义。请先运行它所在的单元格；那一格报错的话，先把错改掉。"
    # In the student's own function, an undefined name is a mistake whose line they need.
    if name in demonstration_names and not any(caller in function_names for caller in callers):
        return f"这一格要用到 {name}，而上面算出它的单元格还没有运行成功。请先完成前面的练习，再从那一格往下运行。"
    return ""
