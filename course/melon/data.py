"""书中的四张西瓜表，表 4.2 的训练集/验证集划分，以及第 10 课的企鹅数据。"""

from pathlib import Path
from typing import Any

import pandas as pd

VERSIONS = ("2.0", "2.0a", "3.0", "3.0a")
TRAINING_IDS = (1, 2, 3, 6, 7, 10, 14, 15, 16, 17)

ENGLISH = {
    "编号": "id", "密度": "density", "含糖率": "sugar",
    "色泽": "color", "青绿": "green", "乌黑": "dark", "浅白": "light",
    "根蒂": "root", "蜷缩": "curly", "稍蜷": "slightly curly", "硬挺": "straight",
    "敲声": "sound", "浊响": "muffled", "沉闷": "dull", "清脆": "crisp",
    "纹理": "texture", "清晰": "clear", "稍糊": "slightly blurry", "模糊": "blurry",
    "脐部": "umbilicus", "凹陷": "hollow", "稍凹": "slightly hollow", "平坦": "flat",
    "触感": "surface", "硬滑": "hard", "软粘": "soft",
    "好瓜": "ripe", "是": "yes", "否": "no",
}  # fmt: skip

PENGUIN_COLUMNS = {
    "island": "岛屿", "bill_length_mm": "喙长", "bill_depth_mm": "喙厚", "flipper_length_mm": "鳍肢长",
    "body_mass_g": "体重", "sex": "性别", "species": "种类",
}  # fmt: skip
PENGUIN_VALUES = {
    "Adelie": "阿德利", "Chinstrap": "帽带", "Gentoo": "巴布亚", "female": "雌", "male": "雄",
    "Biscoe": "比斯科", "Dream": "德里姆", "Torgersen": "托格森",
}  # fmt: skip


def table(version: str = "2.0", english: bool = False) -> pd.DataFrame:
    """整张表，行索引是书上的编号。"2.0" 是表 4.1，"3.0" 是表 4.3，"2.0a" 是表 4.4，"3.0a" 是表 4.5。"""
    name = str(version).replace("α", "a")
    if name not in VERSIONS:
        raise ValueError(f"没有西瓜数据集 {version}，可选：{'、'.join(VERSIONS)}")
    melons = pd.read_csv(Path(__file__).parent / "tables" / f"watermelon_{name}.csv", encoding="utf-8")
    text = [column for column in melons if not pd.api.types.is_numeric_dtype(melons[column])]
    if english:
        melons[text] = melons[text].apply(lambda column: column.map(ENGLISH))
    # Object dtype makes text behave alike on pandas 2 and 3.
    melons = melons.astype(dict.fromkeys(text, object))
    melons = melons.rename(columns=ENGLISH) if english else melons
    return melons.set_index(melons.columns[0])


def load(version: str = "2.0", english: bool = False) -> tuple[pd.DataFrame, pd.Series]:
    """属性表 X 和标记 y。行索引从 0 开始，即书上的编号减 1。"""
    return _split_labels(table(version, english))


def holdout(english: bool = False) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """表 4.2 的划分：X_train, y_train, X_val, y_val。"""
    melons = table("2.0", english)
    training = melons.index.isin(TRAINING_IDS)
    return *_split_labels(melons[training]), *_split_labels(melons[~training])


def load_penguins() -> tuple[pd.DataFrame, pd.Series]:
    """344 只企鹅的属性表 X 和种类 y。长度的单位是毫米，体重是克。出处和许可见 tables/penguins.txt。"""
    penguins = pd.read_csv(Path(__file__).parent / "tables" / "penguins.csv", encoding="utf-8")
    for name in ("island", "sex", "species"):
        penguins[name] = penguins[name].map(PENGUIN_VALUES).astype(object)
    return _split_labels(penguins[list(PENGUIN_COLUMNS)].rename(columns=PENGUIN_COLUMNS))


def domains_of(X: pd.DataFrame) -> dict[str, list[Any]]:
    """每个离散属性的全部取值，按首次出现的顺序。浮点数列算连续属性，不在其中。"""
    return {name: X[name].dropna().unique().tolist() for name in X if X[name].dtype.kind != "f"}


def _split_labels(melons: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    melons = melons.reset_index(drop=True)
    return melons.iloc[:, :-1].copy(), melons.iloc[:, -1].copy()
