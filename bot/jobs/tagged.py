"""What commands, notices and errands share: each is stored as a tag and some JSON."""

import msgspec


class Tagged(msgspec.Struct, frozen=True, tag_field="kind"):
    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()
