"""Words the reasons for a review that execution finds."""

from collections.abc import Collection

from autograder.sandbox.protocol import EnvironmentCause

ENVIRONMENT_CAUSES = {
    EnvironmentCause.PACKAGE: "用到了评分环境里没有的库，或者没有一起上交的 .py 文件",
    EnvironmentCause.FILE: "要读的文件没有一起上交",
    EnvironmentCause.DENIED: "用到了评分时不允许的操作（联网、启动程序或读写别处的文件）",
    EnvironmentCause.MEMORY: "超出了内存限制",
    EnvironmentCause.INPUT: "在等待 input() 的输入",
    EnvironmentCause.VERSION: "写法可能只适用于别的 pandas、NumPy 或 Python 版本",
    EnvironmentCause.TIMEOUT: "有代码超时，没有运行完",
}


def describe_environment_causes(name: str, causes: Collection[EnvironmentCause]) -> list[str]:
    descriptions = [description for cause, description in ENVIRONMENT_CAUSES.items() if cause in causes]
    return [f"{name}：没有通过，但在学生的电脑上也许能通过：{'、'.join(descriptions)}"] if descriptions else []
