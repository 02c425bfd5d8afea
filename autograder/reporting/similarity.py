"""Groups answers that are nearly identical, even with their variables renamed."""

import builtins
import functools
import keyword
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

CODE_NGRAM_SIZE, PROSE_NGRAM_SIZE = 8, 4
# Distinct n-grams outside the starter. Shorter answers are formulas and idioms, which honest students write alike.
MIN_CODE_NGRAMS, MIN_PROSE_NGRAMS = 80, 40
# The Dice coefficient of two answers' n-grams.
MIN_SIMILARITY = 0.85
MAX_TEXT = 20_000
# MinHash finds a pair at MIN_SIMILARITY with probability 0.9997. The two caps keep the work linear.
BAND_COUNT, BAND_SIZE = 16, 3
MAX_BUCKET_SIZE, MAX_CANDIDATES = 16, 6
MULTIPLIERS = np.random.default_rng(0).integers(2**63, size=BAND_COUNT * BAND_SIZE, dtype=np.uint64) * 2 + 1

NOT_CODE = re.compile(r'"""[\s\S]*?"""|#.*|^def .*', re.MULTILINE)
CODE_TOKEN = re.compile(r"\d+\.?\d*|\.?\w+|[<>=!]=|\S")
PROSE_TOKEN = re.compile(r"""\d*\.\d+|\d+|[A-Za-z]+(?:'t)?|!=|(?<=[\d)])!|[^\s,.;:!?'"`$。、“”‘’]""")
FIXED_WORDS = {*keyword.kwlist, *vars(builtins), "np", "pd", "math"}
# One of these can reverse an answer: numbers, operators, negations, opposites and the letters of options.
DECISIVE_TOKEN = re.compile(
    r"\.?\d.*|[<>=!]=|[-+*/<>~≠≤≥≈√×✓✗]|[A-H]|\.?(?:arg|idx)?(?:min|max)|and|or|True|False|[gl]eq?|neq?|[gl]t"
    r"|(?i:not?|never|none|cannot|\w+'t|more|less|higher|lower|larger|smaller)"
    r"|[不没无非未否别勿零一二两三四五六七八九十大小高低多少增减升降好坏对错真假正负强弱优劣前后预过欠左右深浅快慢]"
)
PICTURE = re.compile(r"!\[|<img\b", re.IGNORECASE)


def group_similar(texts: Sequence[str], written: bool, starter: str = "") -> list[list[int]]:
    """Partitions the indexes of `texts` into groups that one grade may fit, in order of first appearance.

    Every member is close to its group's first, and has the same decisive tokens in the same order. Short answers must
    be equal but for whitespace and prose punctuation. A written answer with a picture is a group of its own.
    """
    index, groups = _GroupIndex(written, starter), defaultdict(list)
    first_indexes: dict[Hashable, int] = {}
    for text_index, text in enumerate(texts):
        tokens = _tokenize(text, written)
        # Indentation is part of a program's meaning.
        key = (" ".join(tokens), () if written else _rank_indentation(text))
        if written and PICTURE.search(text):
            groups[text_index].append(text_index)
            continue
        if key not in first_indexes:
            decisive_tokens = " ".join(filter(DECISIVE_TOKEN.fullmatch, tokens))
            found = index.assign_group(text_index, text, (decisive_tokens, key[1])) if len(text) <= MAX_TEXT else None
            first_indexes[key] = text_index if found is None else found
        groups[first_indexes[key]].append(text_index)
    return list(groups.values())


def find_copied_groups(texts: Sequence[str], written: bool, starter: str = "") -> list[list[int]]:
    """The groups of two or more long answers that are much alike, largest first. Small edits do not separate them."""
    index, groups = _GroupIndex(written, starter), defaultdict(list)
    first_indexes: dict[str, int | None] = {}
    for text_index, text in enumerate(texts):
        if text not in first_indexes:
            first_indexes[text] = index.assign_group(text_index, text[:MAX_TEXT], None)
        if first_indexes[text] is not None:
            groups[first_indexes[text]].append(text_index)
    return sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)


class _GroupIndex:
    """Holds only the first member of each group, so that groups cannot form by chaining."""

    def __init__(self, written: bool, starter: str) -> None:
        self._written, self._starter = written, _hash_ngrams(_tokenize_body(starter, written), written)
        self._ngrams: dict[int, np.ndarray] = {}
        self._buckets: dict[Hashable, list[int]] = defaultdict(list)

    def assign_group(self, text_index: int, text: str, partition: Hashable) -> int | None:
        """The index of the first member of the group that `text` joins or starts. None if `text` is short."""
        tokens = _tokenize_body(text, self._written)
        min_count = MIN_PROSE_NGRAMS if self._written else MIN_CODE_NGRAMS
        if len(tokens) < min_count:
            return None
        ngrams = np.setdiff1d(_hash_ngrams(tokens, self._written), self._starter, assume_unique=True)
        if len(ngrams) < min_count:
            return None
        signature = np.outer(MULTIPLIERS, ngrams).min(axis=1).reshape(BAND_COUNT, BAND_SIZE)
        buckets = [self._buckets[partition, band.tobytes()] for band in signature]
        for candidate, _count in Counter(first for bucket in buckets for first in bucket).most_common(MAX_CANDIDATES):
            other = self._ngrams[candidate]
            shared_count = len(np.intersect1d(ngrams, other, assume_unique=True))
            if 2 * shared_count >= MIN_SIMILARITY * (len(ngrams) + len(other)):
                return candidate
        self._ngrams[text_index] = ngrams
        for bucket in buckets:
            if len(bucket) < MAX_BUCKET_SIZE:
                bucket.append(text_index)
        return text_index


def _tokenize(text: str, written: bool) -> list[str]:
    return PROSE_TOKEN.findall(unicodedata.normalize("NFKC", text)) if written else CODE_TOKEN.findall(text)


def _tokenize_body(text: str, written: bool) -> list[str]:
    return _tokenize(text if written else NOT_CODE.sub("", text), written)


def _rank_indentation(code: str) -> tuple[int, ...]:
    widths = [len(line) - len(line.lstrip()) for line in NOT_CODE.sub("", code).splitlines() if line.strip()]
    ranks = {width: rank for rank, width in enumerate(sorted(set(widths)))}
    return tuple(ranks[width] for width in widths)


def _hash_ngrams(tokens: list[str], written: bool) -> np.ndarray:
    """A variable is hashed as the distance to its previous use within the n-gram, which renaming preserves."""
    size = PROSE_NGRAM_SIZE if written else CODE_NGRAM_SIZE
    values = []
    last_indexes: dict[str, int] = {}
    for index, token in enumerate(tokens):
        if not written and token.isidentifier() and token not in FIXED_WORDS:
            values.append(min(size, index - last_indexes.get(token, -size)))
            last_indexes[token] = index
        else:
            values.append(_hash_token(token))
    codes, count = np.array(values, np.uint64), max(0, len(tokens) - size + 1)
    offsets = np.arange(size)
    windows = codes[np.arange(count)[:, None] + offsets]
    hashes = np.where((windows > offsets) & (windows <= size), 0, windows) @ MULTIPLIERS[:size]
    return np.unique(hashes ^ (hashes >> np.uint64(29)))


@functools.lru_cache(maxsize=8192)
def _hash_token(token: str) -> int:
    """Above every distance."""
    return zlib.crc32(token.encode("utf-8", "replace")) + 2**32
