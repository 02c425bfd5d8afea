"""Times as people type them and as spreadsheets save them. Without a UTC offset, a time is this computer's."""

import re
from datetime import date, datetime, time, timedelta

from autograder.errors import XiguaError
from autograder.i18n import _
from autograder.io.spreadsheets import normalize_text

DATE = re.compile(r"(\d{1,4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,4})(?!\d) ?[日号]?|(20\d\d)(\d\d)(\d\d)(?!\d)")
TIME = re.compile(
    r"(?P<prefix>上午|下午|晚上)? ?(?P<hour>\d{1,2})[:时点]"
    r"(?:(?P<minute>\d\d)[:分]?(?:(?P<second>\d\d)(?:\.\d+)?秒?)?)?"
    r" ?(?P<suffix>AM|PM|上午|下午)? ?(?P<offset>Z|UTC|[+-]\d\d(?::?\d\d)?)?",
    re.IGNORECASE,
)
# A date in a cell that has lost its format is the number of days since SERIAL_EPOCH.
SERIAL_DATE = re.compile(r"[3-7]\d{4}([.,]\d+)?")
SERIAL_EPOCH = datetime(1899, 12, 30)
YEARS = range(2000, 2100)
END_OF_DAY = time(23, 59, 59)


def parse_time(text: str) -> datetime:
    """A date alone means the start of that day."""
    return _parse_interval(text)[0]


def parse_deadline(text: str) -> datetime:
    """Includes the whole of the day or minute that `text` names, as Excel saves 23:59:59 as 23:59."""
    start, length = _parse_interval(text)
    return start + length if length < timedelta(hours=1) else make_deadline(start.date())


def make_deadline(value: date) -> datetime:
    """A date alone means the end of that day."""
    return (value if isinstance(value, datetime) else datetime.combine(value, END_OF_DAY)).astimezone()


def format_time(value: datetime) -> str:
    return f"{value.astimezone():%Y-%m-%d %H:%M}"


def _parse_interval(text: str) -> tuple[datetime, timedelta]:
    """The first second that `text` denotes, and the distance from there to the last."""
    text = normalize_text(text)
    try:
        start, length = _parse_serial(text) if SERIAL_DATE.fullmatch(text) else _parse_calendar_time(text)
        if start.year in YEARS:
            return start.astimezone(), length
    except (ValueError, OverflowError):
        pass
    raise XiguaError(_("{text!r} is not a date and time. Write it as 2027-03-15 23:59.").format(text=text))


def _parse_serial(text: str) -> tuple[datetime, timedelta]:
    days = float(text.replace(",", "."))
    start = SERIAL_EPOCH + timedelta(seconds=round(days * 86400))
    return start.replace(second=0), timedelta(days=1) if days.is_integer() else timedelta(seconds=59)


def _parse_calendar_time(text: str) -> tuple[datetime, timedelta]:
    if not (date_match := DATE.match(text)):
        raise ValueError(text)
    day = _make_date(text, *filter(None, date_match.groups()))
    if not (rest := text[date_match.end() :].lstrip(" ,Tt")):
        return day, timedelta(days=1)
    if not (match := TIME.fullmatch(rest)):
        raise ValueError(text)
    hour, minute, second = (int(match[name] or 0) for name in ("hour", "minute", "second"))
    period = (match["prefix"] or match["suffix"] or "").upper()
    if period and hour <= 12:
        hour = 24 if (period, hour) == ("晚上", 12) else hour % 12 + (0 if period in ("AM", "上午") else 12)
    if (hour, minute, second) == (24, 0, 0):
        start, length = day + timedelta(days=1), timedelta()
    else:
        start = day.replace(hour=hour, minute=minute, second=second)
        length = timedelta(seconds=0 if match["second"] else 59)
    offset = (match["offset"] or "").upper().replace("UTC", "Z")
    return datetime.fromisoformat(start.isoformat() + offset), length


def _make_date(text: str, first: str, second: str, third: str) -> datetime:
    if len(first) == 4:
        return datetime(int(first), int(second), int(third))
    if len(third) != 4:
        raise ValueError(text)
    month, day = sorted([int(first), int(second)])
    if month != day <= 12:
        message = _("{text!r} could be month/day or day/month. Write the year first, as in 2027-03-15 23:59.")
        raise XiguaError(message.format(text=text))
    return datetime(int(third), month, day)
