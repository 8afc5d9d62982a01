import lzma
import re

import pytest

from logtriage.signatures import releases
from logtriage.signatures.packages import load_breaks, load_packages
from logtriage.signatures.releases import Span, indexed_packages, span_of
from tools.index_releases import main

FIRST = {
    "__init__.py": "from .core import *\nfrom typing import Any",
    "core.py": "class Base:\n    def fit(self, steps): self.done = 1\nclass Pump(Base):\n    def drain(self): ...\n"
    "def open_valve(): ...",
    "old.py": "",
}
SECOND = {
    "__init__.py": "from .core import *",
    "core.py": "class Base:\n    def fit(self, steps, seed): ...\n    def drain(self): ...\nclass Pump(Base): ...\n"
    "@dataclass\nclass Options:\n    depth: int",
    "valves.py": "try:\n    def open_valve(): ...\nexcept ImportError:\n    pass",
}


def test_the_table_lists_what_differs_between_releases(tmp_path):
    for version, files in {"0.9": FIRST, "0.10": SECOND}.items():
        (tmp_path / "in" / version / "tide").mkdir(parents=True)
        for name, text in files.items():
            (tmp_path / "in" / version / "tide" / name).write_text(text)
    main(tmp_path / "in", tmp_path / "tide.tsv.xz")
    header, *lines = lzma.decompress((tmp_path / "tide.tsv.xz").read_bytes()).decode().splitlines()
    rows = {key: " ".join(rest).strip() for key, *rest in (line.split("\t") for line in lines)}
    assert header == "0.9 0.10"
    assert rows["tide.core:open_valve"] == "+- tide.valves"
    assert (rows["tide:old"], rows["tide:Options"], rows["tide:Pump"]) == ("+-", "-+", "++")
    assert (rows["Base.fit(seed"], rows["Base.done"]) == ("-+", "+-")
    # Moved to the base class, not the package's own, and in a class that only one release has.
    assert not rows.keys() & {"Pump.drain", "tide:Any", "Options.__init__(depth"}


EARLY, LATE = Span("1.0", "1.1", "1.2", "1.4", ""), Span("1.5", "2.0", "2.0", None, "")


@pytest.mark.parametrize(
    ("installed", "span"),
    [(None, None), ("0.5", EARLY), ("1.1.3", None), ("1.2", None), ("1.3", LATE), ("1.4.1", LATE), ("3.0+cu130", None)],
)
def test_the_nearest_releases_that_have_a_name_are_found(monkeypatch, installed, span):
    monkeypatch.setattr(releases, "_table", lambda _: "0.9 1.0 1.1 1.2 1.4 1.5 2.0\ntrl:Tide\t.-++--+\t\n")
    assert span_of("trl", "trl:Tide", installed) == span


def test_every_table_is_for_a_listed_package():
    assert {"torch", "transformers", "vllm"} <= set(indexed_packages()) <= set(load_packages())


def series(release):
    return tuple(map(int, release.split(".")[:2]))


def test_the_known_breaks_agree_with_the_tables():
    compared = 0
    for package, breaks in load_breaks().items():
        for each in (each for each in breaks if each.kind in ("module", "name") and each.change != "changed"):
            owner = re.sub(r"\.\*$|\(.*|\\", "", each.of).rstrip(".")
            for name in each.name.replace("\\.", ".").split("|"):
                key = ":".join(name.rsplit(".", 1)) if each.kind == "module" else f"{owner}:{name}"
                if span := span_of(package, key):
                    low, high = (span.before, span.first) if each.change == "added" else (span.last, span.after)
                    assert series(low) <= series(each.release) <= series(high), (key, span)
                    compared += 1
    assert compared > 80
