"""Dataclasses that are stored as JSON, under keys that do not depend on their attribute names."""

from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

RecordType = TypeVar("RecordType", bound="Record")


class Record:
    __slots__ = ()
    # Stored key -> attribute name. Changing a key is a format change; renaming an attribute is not.
    STORED_KEYS: ClassVar[Mapping[str, str]]

    def to_record(self) -> dict[str, Any]:
        return {key: getattr(self, attribute) for key, attribute in self.STORED_KEYS.items()}

    @classmethod
    def from_record(cls: type[RecordType], record: Mapping[str, Any]) -> RecordType:
        """A key that `record` lacks leaves its attribute at the default value."""
        return cls(**{attribute: record[key] for key, attribute in cls.STORED_KEYS.items() if key in record})
