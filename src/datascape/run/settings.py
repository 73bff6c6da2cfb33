"""The settings that a command lays over config/config.yaml, and a results folder's memory of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape._utils.messages import listing
from datascape.io.run_format import read_record

# By its path, such as ("sampling", "size"), each value of a config.
Settings = dict[tuple[str, ...], Any]
LOOK = ("width", "font", "edit")
_HEADING = "# The settings that this folder was given. Pass this file to --configfile to go on with them.\n"


def flat(config: Mapping[str, Any], path: tuple[str, ...] = ()) -> Settings:
    settings: Settings = {}
    for key, value in config.items():
        place = (*path, key)
        settings |= flat(value, place) if value and isinstance(value, Mapping) else {place: value}
    return settings


def nested(settings: Settings) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for (*path, key), value in settings.items():
        section = config
        for step in path:
            section[step] = dict(section.get(step) or {})
            section = section[step]
        section[key] = section.get(key, {}) if value == {} else value
    return config


def _listed(settings: Settings) -> str:
    return listing((f"{'.'.join(map(str, path))}={value}" for path, value in settings.items()), 4)


@dataclass(frozen=True)
class Memory:
    """`base` is config/config.yaml, and `given` what this command lays over it."""

    folder: Path
    base: Settings
    given: Settings

    @property
    def file(self) -> Path:
        return self.folder / "config.yaml"

    @cached_property
    def recorded(self) -> Settings:
        return flat(read_record(self.folder).get("config", {}))

    @cached_property
    def before(self) -> Settings:
        """What earlier commands gave. Of a folder without the file, its provenance tells."""
        if not self.file.exists():
            return {path: value for path, value in self.recorded.items() if self.base.get(path) != value}
        try:
            return flat(yaml.safe_load(self.file.read_bytes()))
        except (OSError, yaml.YAMLError, AttributeError):
            raise DatascapeError(f"{self.file} is damaged; delete it") from None

    def _figures(self, named: Collection[str]) -> Settings:
        """The figures' look lasts until it is given again. If figures are `named`, it is theirs alone."""
        kept = {path: value for path, value in self.before.items() if path[0] == "figures"}
        for path, value in self.given.items():
            if named and path in [("figures", key) for key in LOOK]:
                kept |= {("figures", "each", name, path[1]): value for name in named}
            elif path[0] == "figures":
                kept[path] = value
        return kept

    def figures(self, named: Collection[str] = ()) -> dict[str, Any]:
        return nested(self.base | self._figures(named))["figures"]

    def changes(self, now: Settings, sections: Collection[str]) -> str:
        """In words, the settings that are not those which made the results."""
        changed = {path: now[path] for path in now if self.recorded.get(path, now[path]) != now[path]}
        return _listed({path: value for path, value in changed.items() if path[0] in sections})

    def renew(self, sections: Collection[str], named: Collection[str], replace: bool) -> None:
        """Keep what was given of the `sections` that the jobs read, unless the command lacks a setting."""
        now = self.base | self.given
        lacking = {
            path: value
            for path, value in self.before.items()
            if path[0] in sections
            and (path not in now or now[path] != value)
            and not any(path == other[: len(path)] for other in self.given)
        }
        if lacking and not replace:
            again = f"--configfile {self.file}" if self.file.exists() else "its config"
            raise DatascapeError(
                f"{self.folder} was made with {_listed(lacking)}, which this command lacks. Give {again}, "
                "or --config name=ANOTHER, or --config replace=true to replace its results"
            )
        kept = {path: value for path, value in self.before.items() if path[0] not in sections}
        kept |= {path: value for path, value in self.given.items() if path[0] in (*sections, "name")}
        write_text(_HEADING + yaml.safe_dump(nested(kept | self._figures(named)), sort_keys=False), self.file)
