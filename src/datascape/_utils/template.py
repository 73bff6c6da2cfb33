"""Where the workflow and its configs lie: in the wheel's `template`, or in an editable install's checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]
