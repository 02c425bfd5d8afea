"""Markdown as JupyterLab shows it, in HTML that runs no script and loads nothing."""

import html
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt

from autograder.io.formulas import MATHML_ATTRIBUTES, MATHML_TAGS, render_formula

MAX_TEXT = 20_000
# Of all the pictures in one text, as data URIs. A text can refer to one attachment many times.
MAX_IMAGE_CHARACTERS = 30_000_000
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/svg+xml")
HTML_TAGS = {"a", "b", "i", "u", "s", "em", "strong", "del", "ins", "sub", "sup", "mark", "small", "kbd", "font"}
HTML_TAGS |= {"p", "br", "hr", "div", "span", "center", "blockquote", "pre", "code", "img", "details", "summary"}
HTML_TAGS |= {"h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"}
ATTRIBUTES = {tag: {"style", "align"} for tag in ("p", "div", "span")}
ATTRIBUTES |= {tag: {"style", "align", "colspan", "rowspan"} for tag in ("th", "td")}
ATTRIBUTES |= {"a": {"href"}, "img": {"src", "alt", "width"}, "ol": {"start"}, "font": {"color"}}
ATTRIBUTES |= dict.fromkeys(MATHML_TAGS, MATHML_ATTRIBUTES)
SAFE_STYLE = re.compile(
    r"\s*(?:(?:color|background-color|font-weight|font-style|text-align|text-decoration)\s*:[\s\w#-]+"
    r"|border:1px solid|padding:\.2em|padding-(?:left|right):0|overflow:auto hidden)"
)
DATA_URI = re.compile(rf"data:({'|'.join(map(re.escape, IMAGE_TYPES))});base64,([A-Za-z0-9+/=]+)")
TAG_ATTRIBUTE = r"""\s+[\w-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
# As in JupyterLab, formulas are taken out first, so that `|D|` splits no table cell and `a_i` starts no emphasis.
PROTECTED_SPAN = re.compile(
    rf"""(?P<verbatim>
        ^[ ]{{0,3}}(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+)[\s\S]*?(?:^[ ]{{0,3}}(?P=fence)|\Z)
        | (?<!`)(?P<ticks>`++)(?:(?!\n\n)[\s\S]){{1,1000}}?(?<!`)(?P=ticks)(?!`)
        | \\[$<`] | <!--[\s\S]{{0,2000}}?--> | <https?://[^\s<>]+> | (?<=\]\()<[^<>\n]+>
        | </?(?i:{"|".join(HTML_TAGS)})(?:{TAG_ATTRIBUTE})*\s*/?>)
    | \$\$(?P<block>[\s\S]+?)\$\$
    | \\\\?\[(?P<bracket_block>(?=[^\]]{{0,200}}[\\=^_])(?:(?!\\\[(?![\d.]+[a-z]{{2}}\])|\n\n)[\s\S])+?)\\\\?\]
    | (?P<environment>\\begin\{{(?P<name>[a-zA-Z]+\*?)\}}[\s\S]{{0,3000}}?\\end\{{(?P=name)\}})
    | \$(?P<inline>(?:\\.|(?!\n\n)[^$\\])+)\$
    | \\\\?\((?P<bracket_inline>(?:(?!\\\(|\n\n)[\s\S])+?)\\\\?\)
    | <""",
    re.MULTILINE | re.VERBOSE,
)
# Private-use characters, which Markdown leaves alone.
PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")
RENDERED_SPAN = re.compile(
    rf"(?P<code><code\b[^<>]*>[^<]*)|(?P<image><(?i:img)\b[^<>]*>)|(?P<tag><a\b[^<>]*>(?:https?://)?|<[^<>]*>)"
    rf"|(?P<url>https?://(?:&amp;|[A-Za-z0-9_.~:/?#@!+,=%-])*[A-Za-z0-9_/=#-])|{PLACEHOLDER.pattern}"
)
_PARSER = MarkdownIt("commonmark", {"html": True, "breaks": True}).enable(["table", "strikethrough"])


def convert_markdown(text: str, attachments: Mapping[str, Any]) -> str:
    """`attachments` is a cell's: file name -> MIME type -> base64."""
    return _Converter(attachments).convert(text)


def truncate_text(text: str) -> str:
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "\n……（太长，后面的没有显示）"


def get_image_uri(bundle: Any) -> str:
    """The data URI of a MIME bundle whose values are base64, or "" if it holds no picture."""
    for mime_type in IMAGE_TYPES if isinstance(bundle, Mapping) else ():
        data = bundle.get(mime_type)
        encoded = "".join(map(str, data)) if isinstance(data, list) else data
        if isinstance(encoded, str) and DATA_URI.fullmatch(
            uri := f"data:{mime_type};base64,{''.join(encoded.split())}"
        ):
            return uri
    return ""


class _Converter:
    def __init__(self, attachments: Mapping[str, Any]) -> None:
        self._image_uris = {name: get_image_uri(bundle) for name, bundle in attachments.items()}
        self._image_characters = 0
        # (source, HTML) of each placeholder
        self._spans: list[tuple[str, str]] = []

    def convert(self, text: str) -> str:
        text = re.sub("[\ue000\ue001\ud800-\udfff]", "\ufffd", DATA_URI.sub(self._extract_image, text))
        rendered = _PARSER.render(PROTECTED_SPAN.sub(self._protect_span, truncate_text(text)))
        # Sanitizing is the last step, so safety depends on none of the patterns above.
        return nh3.clean(
            RENDERED_SPAN.sub(self._finish_span, rendered),
            tags=HTML_TAGS | MATHML_TAGS,
            attributes=ATTRIBUTES,
            attribute_filter=_filter_attribute,
            url_schemes={"http", "https", "data"},
            set_tag_attribute_values={"a": {"target": "_blank"}, "img": {"style": "max-width:100%"}},
        )

    def _extract_image(self, match: re.Match[str]) -> str:
        """An embedded picture does not count toward MAX_TEXT."""
        name = f"embedded-{len(self._image_uris)}"
        self._image_uris[name] = match[0]
        return f"attachment:{name}"

    def _protect_span(self, match: re.Match[str]) -> str:
        if match["verbatim"]:
            return match[0]
        if tex := match["block"] or match["bracket_block"] or match["environment"]:
            if match.string.startswith(">", match.string.rfind("\n", 0, match.start()) + 1):
                tex = re.sub(r"\n>+", "\n", tex)  # in a block quote
            rendered = f'<div style="overflow:auto hidden;padding:.2em">{render_formula(tex.strip(), True)}</div>'
        elif tex := match["inline"] or match["bracket_inline"]:
            rendered = render_formula(tex.strip(), False)
        else:
            rendered = "&lt;"  # `x<y` and unsupported tags stay visible
        self._spans.append((match[0], rendered))
        return f"\ue000{len(self._spans) - 1}\ue001"

    def _finish_span(self, match: re.Match[str]) -> str:
        if match["image"]:
            return self._resolve_image(self._restore_source(match[0]))
        if match["url"]:
            return f'<a href="{match[0]}">{match[0]}</a>'
        if match["code"] or match["tag"]:
            return self._restore_source(match[0])
        return self._get_span(match[0])[1]

    def _get_span(self, placeholder: str) -> tuple[str, str]:
        index = int(placeholder[1:-1][:9])  # character references can spell a placeholder that we did not make
        return self._spans[index] if index < len(self._spans) else ("", "")

    def _restore_source(self, fragment: str) -> str:
        return PLACEHOLDER.sub(lambda match: html.escape(self._get_span(match[0])[0]), fragment)

    def _resolve_image(self, tag: str) -> str:
        source = re.search(r"""\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", tag, re.IGNORECASE)
        if source is None:
            return ""
        url = html.unescape("".join(source.groups("")))
        name = url.removeprefix("attachment:")
        if re.match("https?://", url):
            return f'<a href="{html.escape(url)}">［网上的图片：{html.escape(url)}］</a>'
        if not (uri := self._image_uris.get(name) or self._image_uris.get(unquote(name))):
            return f"<mark>［图片 {html.escape(unquote(name))} 不在笔记本里］</mark>"
        self._image_characters += len(uri)
        if self._image_characters > MAX_IMAGE_CHARACTERS:
            return f"<mark>［图片太多或太大，{html.escape(unquote(name))} 没有显示］</mark>"
        return f'{tag[: source.start()]} src="{uri}"{tag[source.end() :]}'


def _filter_attribute(tag: str, name: str, value: str) -> str | None:
    if name == "href":
        return value if re.match("https?://", value, re.IGNORECASE) else None
    if name == "src":
        return value if DATA_URI.fullmatch(value) else None
    if name == "style" and tag != "img":
        return ";".join(filter(SAFE_STYLE.fullmatch, value.split(";"))) or None
    return value
