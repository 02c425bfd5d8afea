"""Formgrader renders Markdown cells as they are, so a student's must not carry markup that runs."""

import re
from typing import Any

IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif")
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


def sanitize_markdown(source: str) -> str:
    """A space keeps `<script>` from being a tag, yet leaves `$a<b$` meaning the same."""
    source = re.sub(r"<(?=\S)(?!=)", "< ", source)
    source = re.sub(r"\](?=[(:])(?![(:]\s*(https?://|attachment:))", "] ", source)
    return re.sub(r"\\(?=href|require|style|class|cssId)", r"\\ ", source)


def is_base64(data: Any) -> bool:
    return isinstance(data, str) and bool(BASE64.fullmatch(data))


def sanitize_attachments(attachments: dict[str, Any]) -> dict[str, Any]:
    """Pasted pictures, such as a photo of working done by hand."""
    return {
        name: {kind: bundle[kind]}
        for name, bundle in attachments.items()
        for kind in IMAGE_TYPES
        if isinstance(bundle, dict) and is_base64(bundle.get(kind))
    }
