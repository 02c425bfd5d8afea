"""TeX as MathML Core, which browsers typeset without a script."""

import functools
import html
import re

import nh3
from latex2mathml.converter import convert

MAX_FORMULA = 3_000
MATHML_TAGS = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle", "mpadded"}
MATHML_TAGS |= {"msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd", "mphantom"}
MATHML_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "mathcolor", "stretchy", "fence", "form", "width"}
MATHML_ATTRIBUTES |= {"accent", "linethickness", "movablelimits", "style"}
# What MathJax accepts, as the nearest TeX that latex2mathml converts.
TEX_REWRITES = [
    (r"\\tag\*?\{([^{}]*)\}", r"\\qquad(\1)"),
    (r"\\(?:label\{[^{}]*\}|nonumber|notag|(?:begin|end)\{equation\*?\})", ""),
    (r"\\(begin|end)\{(?:aligned|align|eqnarray\*?|split)\}", r"\\\1{align*}"),
    (r"\\(begin|end)\{(?:gathered|gather\*?|multline\*?)\}", r"\\\1{matrix}"),
    (r"\\(begin|end)\{dcases\}", r"\\\1{cases}"),
    (r"\\\\\[[\d.]+[a-z]{2}\]", r"\\\\"),
    (r"\\operatorname\*", r"\\operatorname"),
    (r"\\arg(?![a-zA-Z])", r"\\mathrm{arg}\\,"),
    # Few fonts have its glyph.
    (r"\\setminus", r"\\backslash"),
]
# MathML Core has CSS in place of these.
MATHML_REWRITES = [
    (r'<mtd columnalign="right"', '<mtd style="text-align:right;text-align:-webkit-right;padding-right:0"'),
    (r'<mtd columnalign="left"(?=><mi />)', '<mtd style="text-align:left;padding-left:0"'),
    (r'<mtd columnalign="left"', '<mtd style="text-align:left"'),
    (r'<menclose notation="box">', '<mrow style="border:1px solid;padding:.2em">'),
    (r"<menclose[^<>]*>", '<mrow style="text-decoration:line-through">'),
    (r"</menclose>", "</mrow>"),
]
# It passes the content of \text through, where `<` is a character.
TEXT_ELEMENT = re.compile(r"(<mtext[^<>]*>)(.*?)(?=</mtext>)", re.DOTALL)


@functools.lru_cache(maxsize=1024)
def render_formula(tex: str, is_block: bool) -> str:
    """TeX that cannot be converted is shown as its source."""
    try:
        if len(tex) <= MAX_FORMULA:
            mathml = convert(_rewrite_tex(tex), display="block" if is_block else "inline")
            mathml = TEXT_ELEMENT.sub(_escape_text_element, mathml)
            for pattern, replacement in MATHML_REWRITES:
                mathml = re.sub(pattern, replacement, mathml)
            return nh3.clean(mathml, tags=MATHML_TAGS, attributes={"*": MATHML_ATTRIBUTES})
    except Exception:  # it has many kinds, and a student's TeX may raise any
        pass
    return f"<code>{html.escape(tex)}</code>"


def _escape_text_element(match: re.Match[str]) -> str:
    return match[1] + re.sub(r"\\([_%#$])", r"\1", match[2]).replace("<", "&lt;")


def _rewrite_tex(tex: str) -> str:
    for pattern, replacement in TEX_REWRITES:
        tex = re.sub(pattern, replacement, tex)
    has_bare_line_break = "\\\\" in tex and not re.search(r"\\begin|\\substack", tex)
    return rf"\begin{{matrix}}{tex}\end{{matrix}}" if has_bare_line_break else tex
