"""The text and the picture of a failed `check`."""

import re
import textwrap

from melon.checking.explain import Diagnosis
from melon.checking.grading import Verdict


def format_failure(verdict: Verdict, diagnosis: Diagnosis) -> str:
    numbered = [f"{number}. {hint}" for number, hint in enumerate(diagnosis.hints, 1)]
    parts = [*numbered] if len(numbered) > 1 else [diagnosis.hint]
    if diagnosis.title:
        for is_met, heading in ((True, "已经做到"), (False, "还没做到")):
            if names := [name for name, _, met in verdict.criteria if met == is_met]:
                parts.append(f"{heading}：{'；'.join(names)}")
        parts.append(f"一组没有通过的数据（{diagnosis.title}）：")
    parts.append(diagnosis.finding)
    if diagnosis.inputs:
        parts.append("这组输入是：\n" + textwrap.indent(diagnosis.inputs, "  "))
    if diagnosis.printed:
        parts.append("你的函数打印了：\n" + textwrap.indent(diagnosis.printed.rstrip(), "  "))
    return f"✗ {verdict.name}：没有通过\n" + textwrap.indent("\n".join(filter(None, parts)), "  ")


def render_side_by_side(svgs: list[str]) -> str:
    left, height, content = 0, 0, ""
    for svg in svgs:
        size = re.search(r'width="(\d+)pt" height="(\d+)pt"', svg)
        assert size
        content += svg.replace("<svg", f'<svg x="{left}pt"', 1)
        left, height = left + int(size[1]) + 20, max(height, int(size[2]))
    box = f'width="{left}pt" height="{height}pt" viewBox="0 0 {left * 4 / 3} {height * 4 / 3}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{content}</svg>'
