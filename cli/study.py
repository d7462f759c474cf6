"""The command that runs a study file."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, AllowPickle, Db, Jobs, Mirror, Replace, Scheduler
from wordstab.cli.output import counted, print_table, say, suggest


@app.command()
@with_formats
def run(
    file: Annotated[Path, Argument(help="A study file, in TOML.")],
    data: Annotated[
        Path | None,
        Option(
            help="The folder that its paths start from. Default: the file's own. A folder there "
            "that is named as a collection is read in its place."
        ),
    ] = None,
    mirror: Mirror = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only show what is done, what is left, and what it reads.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    allow_pickle: AllowPickle = False,
    allow_outside_paths: Annotated[
        bool, Option("--allow-outside-paths", help="Read paths that lead out of that folder.")
    ] = False,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Run a whole study: inputs, ensembles and analyses.

    \b
    Example:
      wordstab run novels.toml --dry-run
    """
    steps = wordstab.run_study(
        file,
        data=data,
        mirror=mirror,
        dry_run=dry_run,
        jobs=jobs,
        scheduler=scheduler,
        allow_pickle=allow_pickle,
        allow_outside_paths=allow_outside_paths,
        replace=replace,
        db=db,
    )
    rows = [asdict(step) for step in steps]
    if printer.prints_data(rows):
        return
    print_table(rows, ("kind", "name", "status", "runs_to_train"))
    if dry_run:
        for path in dict.fromkeys(path for step in steps for path in step.reads):
            say(f"Reads {path}")
    left = [step for step in steps if step.status != "already done"]
    runs = sum(step.runs_to_train or 0 for step in left)
    work = f"{counted(len(left), 'step')} of {len(steps)}, with {counted(runs, 'run')}"
    say(f"{'Left' if dry_run else 'Done'}: {work}." if left else "Nothing is left to do.")
    if not dry_run:
        suggest(db, "serve")
