"""Splits file names into tokens. Chinese has no spaces, so the common words around a name delimit it."""

import re

HAN = "\u3400-\u9fff\U00020000-\U0003134f"
TOKEN = re.compile(rf"[{HAN}]|\d+|[^\W\d_{HAN}]+")
CHINESE_WORDS = (
    "作业", "实验", "练习", "报告", "习题", "简答题", "答案", "代码", "附件", "截图", "文件夹",
    "新建", "未命名", "提交", "补交", "重交", "修改", "修订", "更正", "最终", "最新", "终稿",
    "初稿", "定稿", "完成", "副本", "备份", "版本", "机器学习", "决策树", "西瓜书", "信息熵", "信息增益",
    "增益率", "剪枝", "连续值", "缺失值", "多变量", "学号", "姓名", "同学", "专业", "学院", "第",
    "班", "级", "次", "章", "版", "的",
)  # fmt: skip
ENGLISH_WORDS = {
    "assignment", "homework", "lab", "hw", "untitled", "copy", "final", "draft", "new", "old", "fixed", "submission",
    "solution", "answer", "notebook", "revised", "resubmission", "latest", "backup", "test", "main",
}  # fmt: skip
CHINESE_WORD = re.compile("|".join([r"第[一二三四五六七八九十]+", *sorted(CHINESE_WORDS, key=len, reverse=True)]))


def is_han(text: str) -> bool:
    return bool(re.fullmatch(f"[{HAN}]+", text))


def is_delimited(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is a whole name, and not part of a longer one such as 王明辉 or Li Wei Ming."""
    name, before, after = text[start:end], text[:start], text[end:]
    if is_han(name[0]):
        starts_word = not is_han(before[-1:]) or before.endswith(CHINESE_WORDS)
        return starts_word and (not is_han(after[:1]) or after.startswith(CHINESE_WORDS))
    for separator in set(name) & set(" _-"):
        neighbors = re.findall(rf"([a-z]+){separator}$", before) + re.findall(rf"^{separator}([a-z]+)", after)
        if not ENGLISH_WORDS.issuperset(neighbors):
            return False
    return True


def extract_possible_names(text: str) -> list[str]:
    """The words of a file name that may be a person's name, for use where the roster cannot tell."""
    words = re.findall(rf"[{HAN}·]+|[a-z]{{3,}}", CHINESE_WORD.sub(" ", text.casefold()))
    return [word for word in words if word not in ENGLISH_WORDS and (not is_han(word) or 1 < len(word) <= 4)]
