"""python kill_at_step.py N COMMAND...: run a command, and die by SIGKILL at its Nth write step.

A step is the moment before a rename, before or after a commit, or between a migration's
statements. With N = 0 the command
finishes, and the number of steps is the last thing on standard error.
"""

import os
import signal
import sys

import duckdb

from wordstab.cli.main import main

fatal_step, steps = int(sys.argv.pop(1)), 0


def step():
    global steps
    steps += 1
    if steps == fatal_step:
        os.kill(os.getpid(), signal.SIGKILL)


def before_rename(event, arguments):
    # Not the caches of Python and the libraries, which lie elsewhere.
    if event == "os.rename" and os.path.realpath(arguments[1]).startswith(os.path.realpath(".")):
        step()


class Connection:
    def __init__(self, *arguments, connect=duckdb.connect, **options):
        self.real = connect(*arguments, **options)

    def __getattr__(self, name):
        return getattr(self.real, name)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.real.close()

    def execute(self, sql, *parameters):
        if "create temporary table old_" in sql:
            *early, last = self.real.extract_statements(sql)
            for number, statement in enumerate(early):
                self.real.execute(statement)
                if number % 12 == 11:
                    step()
            sql = last
        return self.real.execute(sql, *parameters)

    def commit(self):
        step()
        self.real.commit()
        step()


sys.addaudithook(before_rename)
duckdb.connect = Connection
try:
    main()
finally:
    print(steps, file=sys.stderr)
