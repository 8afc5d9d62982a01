"""`logtriage signatures`"""

import sys
from difflib import get_close_matches
from pathlib import Path
from typing import get_args

import click

from logtriage.cli.options import patterns_option
from logtriage.detect.selftest import check_signatures
from logtriage.errors import LogtriageError
from logtriage.incident import Category
from logtriage.signatures.loader import fixes_of, load_signatures


@click.group()
def signatures() -> None:
    """Inspect, test, verify and draft signatures.

    \b
    Examples:
      logtriage signatures list --category gpu_memory
      logtriage signatures show cuda-oom
      logtriage signatures test --patterns my-site/
    """


@signatures.command("list")
@click.option("--category", type=click.Choice(get_args(Category)), metavar="NAME", help="Only this category.")
@patterns_option
def list_(category: str | None, patterns: tuple[Path, ...]) -> None:
    """List the signatures."""
    shown = [each for each in load_signatures(patterns) if category in (None, each.category)]
    width = max((len(each.id) for each in shown), default=0)
    for each in sorted(shown, key=lambda each: (each.category, each.id)):
        role = each.role if each.enabled else "off"
        click.echo(f"{each.id:{width}}  {each.category:19}  {role:6}  {each.title}")


@signatures.command()
@click.argument("signature_id", metavar="ID")
@patterns_option
def show(signature_id: str, patterns: tuple[Path, ...]) -> None:
    """Print one signature as YAML."""
    import yaml

    known = {each.id: each for each in load_signatures(patterns)}
    if signature_id not in known:
        similar = get_close_matches(signature_id, known, n=3)
        raise LogtriageError(
            f"no signature {signature_id!r}" + (f"; did you mean {', '.join(similar)}?" if similar else "")
        )
    signature = known[signature_id]
    record = signature.model_copy(update={"fixes": fixes_of(signature)}).model_dump(exclude_defaults=True)
    click.echo(yaml.safe_dump(record, sort_keys=False, allow_unicode=True, width=118), nl=False)


@signatures.command()
@patterns_option
def test(patterns: tuple[Path, ...]) -> None:
    """Run every signature on its own matches and near misses. Exits with 1 if any fails."""
    loaded = [each for each in load_signatures(patterns) if each.enabled]
    failures = list(check_signatures(loaded))
    for signature_id, reason in failures:
        click.echo(f"{signature_id}: {reason}")
    samples = sum(len(each.matches) + len(each.near_misses) for each in loaded)
    click.echo(f"{len(loaded)} signatures, {samples} samples, {len(failures)} failures")
    sys.exit(bool(failures))


@signatures.command()
@click.argument("packages", nargs=-1, metavar="[PACKAGE]...")
@click.option("--since", multiple=True, metavar="PACKAGE", help="An older release: list only what was lost since.")
@click.option("--all", "show_all", is_flag=True, help="Also list signatures that have only some of their triggers.")
@patterns_option
def verify(packages: tuple[str, ...], since: tuple[str, ...], show_all: bool, patterns: tuple[Path, ...]) -> None:
    """List the signatures whose messages are gone from the package they come from. Exits with 1 if there are any.

    PACKAGE is a wheel, a folder, NAME=FOLDER or an installed package. With none, all installed ones are checked.

    \b
    Examples:
      logtriage signatures verify torch-2.16.0-*.whl --since torch-2.14.1-*.whl
      logtriage signatures verify nccl=src/nccl-master
    """
    from logtriage.detect import upstream

    loaded = [each for each in load_signatures(patterns) if each.enabled]
    opened = [upstream.open_package(each) for each in packages] or upstream.installed_packages(loaded)
    verdicts = upstream.verify(loaded, opened, [upstream.open_package(each) for each in since])
    if not verdicts:
        names = ", ".join(each.name for each in opened) or "any installed package"
        raise LogtriageError(f"no signature comes from {names}" + (", as --since has it" if since else ""))
    listed = [each for each in verdicts if each.is_gone or (each.missing and (show_all or since))]
    for each in sorted(listed, key=lambda each: (not each.is_gone, each.packages, each.signature)):
        how = "gone from" if each.is_gone else "partly missing in"
        click.echo(f"{each.signature}: {how} {', '.join(each.packages)}: {', '.join(map(repr, each.missing))}")
    gone, partly = sum(each.is_gone for each in verdicts), sum(bool(e.missing) and not e.is_gone for e in verdicts)
    click.echo(f"{len(verdicts)} signatures checked, {gone} gone, {partly} partly missing")
    sys.exit(bool(gone or (since and partly)))


@signatures.command()
@click.argument("log", type=click.Path(path_type=Path, allow_dash=True))
@patterns_option
@click.option("--model", type=click.Path(path_type=Path), metavar="FILE", help="Guess the category with this model.")
def draft(log: Path, patterns: tuple[Path, ...], model: Path | None) -> None:
    """Print a starter signature for the failure in LOG.

    \b
    Examples:
      logtriage signatures draft run.log > my-site/lease.yaml
      logtriage signatures test --patterns my-site/
    """
    from logtriage.engine import Engine
    from logtriage.training.draft import draft_signature
    from logtriage.training.failures import fatal_excerpt

    engine = Engine.load(patterns, model)
    excerpt = fatal_excerpt(log, engine)
    if excerpt.known_as:
        click.echo(f"Note: the signature {excerpt.known_as} already matches this failure.", err=True)
    taken_ids = {signature.id for signature in load_signatures(patterns)}
    click.echo(draft_signature(excerpt.text, engine.classifier().guess(excerpt.text).category, taken_ids), nl=False)
