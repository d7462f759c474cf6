import pytest
import typer

from wordstab.cli.main import app


def commands(group, *path):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, *path, name)
        else:
            yield (*path, name), command


def test_no_flag_of_any_command_drops_a_value(capsys):
    root = typer.main.get_command(app)
    for path, command in commands(root):
        for option in command.params:
            if option.param_type_name == "option" and not (option.multiple or option.is_flag):
                flag = option.opts[0]
                assert root.main([*path, flag, "1", flag, "2"], standalone_mode=False) == 2
                assert f"{flag} takes one value" in capsys.readouterr().err, path


def test_a_value_after_an_equals_sign_counts(run):
    result = run("train", "c", "--dim=8", "--runs", 2, "--dim", 16)
    assert result.stderr == "Error: --dim takes one value, and was given 2 ('8', '16'); keep one.\n"


def test_a_switch_and_its_opposite_are_refused(run):
    assert "one of --serve and --no-serve" in run("demo", "--serve", "--no-serve").stderr


@pytest.mark.parametrize(
    "flags", [("--k", 10, "--k", 10), ("--json", "--json")], ids=["value", "switch"]
)
def test_a_repeat_that_loses_nothing_is_allowed(trained, run, flags):
    assert run("word", "topics", "t1w1", *flags).exit_code == 0


def test_words_after_two_dashes_are_no_flags(trained, run):
    assert "takes one" not in run("similarity", "topics", "--", "--db=a", "--db=b").stderr
