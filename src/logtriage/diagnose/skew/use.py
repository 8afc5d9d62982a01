"""A failed use of a package, as all the rules about versions see it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from logtriage.diagnose.draft import IncidentDraft, sentence
from logtriage.diagnose.facts import facts_of
from logtriage.diagnose.failure import FailureContext
from logtriage.diagnose.skew.callers import (
    calling_frame,
    is_installable,
    package_of_path,
    provider_of,
    upgradable_package,
)
from logtriage.diagnose.skew.missing import Missing, missing_in
from logtriage.signatures.conditions import holds
from logtriage.signatures.packages import load_packages

KNOWN_CONFIDENCE = 0.92
INFERRED_CONFIDENCE = 0.8
MODEL_CODE = "the model's own code"

_MAX_TEXT_CHARS = 4000
# Libraries that import lazily put the real error on the next line.
_WRAPPED_IMPORT = "(look up to see its traceback)"
_LAZY_IMPORT = re.compile(r"Failed to import (\w+)\.\S+ because of the following error")


@dataclass(frozen=True)
class Use:
    """`caller` is None where the user's own code made it, or there are no frames."""

    draft: IncidentDraft
    text: str
    missing: Missing | None
    provider: str | None
    caller: str | None
    # The caller, if pip can upgrade the copy that ran.
    caller_on_pypi: str | None
    in_traceback: frozenset[str]
    facts: Mapping[str, str]

    def version_of(self, package: str) -> str | None:
        return self.facts.get(package.removeprefix("pytorch-"))

    def with_version(self, package: str) -> str:
        return " ".join(filter(None, (package, self.version_of(package))))

    def has(self, package: str, comparison: str) -> bool:
        """Whether the log shows a version for which a comparison such as `>=4.46` holds."""
        version = self.version_of(package)
        return version is not None and holds(f"version{comparison}", {"version": version})

    def is_before(self, package: str, release: str) -> bool:
        """Whether the log shows an older release, or a Python on which this one does not install."""
        if self.version_of(package):
            return self.has(package, f"<{release}")
        known = load_packages().get(package)
        return any(
            holds(f"release>={first}", {"release": release}) and holds(f"python<{python}", self.facts)
            for first, python in (known.needs_python if known else {}).items()
        )

    def is_after(self, package: str, release: str) -> bool:
        """Whether the log shows a newer release, or a Python that only newer ones were built for."""
        if self.version_of(package):
            return self.has(package, f">{release}")
        return any(
            holds(f"first>{release}", {"first": first}) and holds(f"python>={python}", self.facts)
            for python, first in load_packages()[package].built_for_python.items()
        )

    def failed_in(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.facts.get("frames", "")))

    @property
    def subject(self) -> str:
        """The caller, at the start of a sentence. A package's name keeps its case."""
        if not self.caller:
            # Without frames, it may as well have been a library.
            return "The training code" if "frames" in self.facts else "The code that failed"
        return sentence(self.caller) if " " in self.caller else self.with_version(self.caller)

    @property
    def is_explained(self) -> bool:
        """Whether an earlier rule has given its own account."""
        return "kind" in self.draft.values

    @property
    def is_unpickling(self) -> bool:
        """Then the file asked for the name, and not the package that loads it."""
        return self.failed_in(r":(?:find_class|_?(?:legacy_)?load)\Z")

    def without_caller(self) -> "Use":
        return replace(self, caller=None, caller_on_pypi=None)

    def as_skew(
        self, provider: str, title: str, sentences: list[str], confidence: float, **more: str | None
    ) -> IncidentDraft:
        """The draft, with the values that `patterns/fixes/skew.yaml` uses."""
        kept = {
            name: value for name, value in self.draft.values.items() if not name.startswith(("provider", "raised_"))
        }
        known = {
            "provider": provider,
            "provider_pypi": is_installable(provider) and provider,
            "raised_in": self.caller,
            "raised_in_pypi": self.caller_on_pypi,
            "name": self.missing and self.missing.name,
            "kind": self.missing.kind if self.missing else "message",
            **more,
        }
        return replace(
            self.draft,
            category="environment",
            title=title,
            confidence=confidence,
            action="fix_first",
            opening=[*self.draft.opening, *sentences],
            templates=(),
            values=kept | {name: value for name, value in known.items() if value},
        )


def failed_use(facts: FailureContext, draft: IncidentDraft | None) -> Use | None:
    primary = draft and draft.primary
    if not draft or not primary or not primary.is_cause:
        return None
    if primary.is_specific and not primary.has_trait("version_skew"):
        return None
    finding = primary.finding
    lines = [line.text for raised in finding.chain if raised.holds(finding.line) for line in raised.lines]
    candidates = [finding.line.text, finding.message, *(lines[1:2] if _WRAPPED_IMPORT in finding.message else [])]
    message = next(filter(missing_in, candidates), finding.message)
    missing, frame = missing_in(message), calling_frame(finding.frames)
    return Use(
        draft,
        "\n".join([message, *lines])[:_MAX_TEXT_CHARS],
        missing,
        missing and provider_of(missing, message, finding.frames),
        package_of_path(frame.path) if frame else _importing_itself(finding.message, missing),
        frame and upgradable_package(frame.path),
        frozenset(filter(None, (package_of_path(each.path) for each in finding.frames))),
        facts_of(draft, facts.context),
    )


def _importing_itself(message: str, missing: Missing | None) -> str | None:
    """The package whose lazy import missed a name in one of its own modules. Other packages use its top level."""
    found = _LAZY_IMPORT.search(message)
    return (
        found[1] if found and missing and missing.owner.startswith(f"{found[1]}.") and missing.kind == "name" else None
    )
