import random

import pytest
from bs4 import BeautifulSoup

from autograder.io import markdown
from autograder.io.markup import render_markdown

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
ATTACHMENTS = {"图 1.png": {"image/png": PNG}, "image.png": {"image/png": [PNG[:8] + "\n", PNG[8:]]}}


def parse_rendered(text):
    return BeautifulSoup(render_markdown(text, ATTACHMENTS), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "![image.png](attachment:image.png)",
        "![](attachment:%E5%9B%BE%201.png)",
        "![](<attachment:图 1.png>)",
        '<img src="attachment:图 1.png" width="300">',
        "<center><IMG SRC=attachment:image.png></center>",
        f"![](data:image/png;base64,{PNG})",
    ],
)
def test_pasted_pictures_are_embedded(text):
    assert parse_rendered(text).img["src"] == f"data:image/png;base64,{PNG}"


def test_an_embedded_picture_does_not_count_toward_the_text_limit():
    page = parse_rendered(f'<img src="data:image/png;base64,{"A" * 2 * markdown.MAX_TEXT}"> 结论')
    assert page.img and page.text.strip() == "结论"


def test_a_picture_that_cannot_be_shown_is_named(monkeypatch):
    assert "tree.png 不在笔记本里" in parse_rendered("![](C:/tree.png)").text
    remote = parse_rendered("![](https://example.org/a.png)")
    assert not remote.img and remote.a["href"] == "https://example.org/a.png"
    monkeypatch.setattr(markdown, "MAX_IMAGE_CHARACTERS", 300)
    repeated = parse_rendered("![](attachment:image.png)" * 3)
    assert len(repeated("img")) == 2 and "没有显示" in repeated.text


@pytest.mark.parametrize("environment", ["aligned", "align", "align*", "split", "cases", "pmatrix", "bmatrix"])
@pytest.mark.parametrize("delimiters", [("$$\n", "\n$$"), ("$", "$"), ("", ""), ("\\[", "\\]"), ("所以 $$", "$$ 成立")])
def test_environments_become_tables(environment, delimiters):
    tex = f"\\begin{{{environment}}}\na &= b \\\\[2pt]\n&= c\n\\end{{{environment}}}"
    page = parse_rendered(tex.join(delimiters))
    assert [len(row("mtd")) for row in page("mtr")] == [2, 2]
    assert not set(page.text) & set("&\\$2")


@pytest.mark.parametrize("text", [r"\(a_i<b_i\)", r"\\(a_i<b_i\\)", "<div>$a_i<b_i$</div>", "> $$\n> a_i<b_i\n> $$"])
def test_formula_delimiters(text):
    assert parse_rendered(text).math.text == "ai<bi"


def test_text_in_a_formula_is_literal():
    assert parse_rendered(r"$\text{a<b\_c}$").mtext.text == "a<b_c"


def test_a_formula_does_not_split_a_table_cell():
    page = parse_rendered("| 量 | 值 |\n|---|--:|\n| $|D|$ | 17<br>个 |")
    assert [cell.text for cell in page("td")] == ["|D|", "17个"] and page.br


@pytest.mark.parametrize("text", ["`$a$ <b>`", "```\n$a$ <b>\n```", "    $a$ <b>", r"\$a\$ \<b>"])
def test_code_and_escapes_stay_literal(text):
    assert parse_rendered(text).text.strip() == "$a$ <b>"


@pytest.mark.parametrize("text", ["a<b and c>d", "<class 'int'>", "<script>alert(1)</script>", "花了 $5"])
def test_text_that_resembles_markup_is_not_lost(text):
    assert parse_rendered(text).text.strip() == text


def test_links_and_inline_html():
    page = parse_rendered(
        '[书](https://a.cn/1) 见 https://a.cn/?x=1&y=2。<https://a.cn/3> <font color="red">x<sub>1</sub></font>'
    )
    assert [link["href"] for link in page("a")] == ["https://a.cn/1", "https://a.cn/?x=1&y=2", "https://a.cn/3"]
    assert page.font["color"] == "red" and page.sub.text == "1"


def test_no_combination_of_fragments_runs_a_script_or_loads_a_resource():
    fragments = [
        "<script>", "</script>", '<img src="x" onerror="f()">', "<svg onload=f()>", "[a](javascript:f())", "$", "$$",
        '<a href="data:text/html,x">', '<a href="/api/x">', '<p style="position:fixed;background:url(//a)">', "`", '"',
        r"\text{", "}", r"\href{javascript:f()}{a}", "</mtext>", "![", "](attachment:image.png)", "\n\n", "<!--", "-->",
        "<style>", '<div id="x" class="y">', "</div>", "&#xe000;7&#xe001;", "\ue0000\ue001", "<img src=//a>", "\ud800",
    ]  # fmt: skip
    generator = random.Random(0)
    for _ in range(400):
        for element in parse_rendered("".join(generator.choices(fragments, k=10))).find_all():
            assert element.name not in ("script", "style", "svg")
            assert not any(name.startswith("on") or name in ("id", "class") for name in element.attrs)
            assert element.get("href", "http").startswith("http")
            assert element.get("src", "data:image/").startswith("data:image/")
            assert "url" not in element.get("style", "") and "position" not in element.get("style", "")
