"""The `smt` command. Its modules import the engine inside functions, to keep `--help` instant."""

import atexit
import gc
import importlib
import os
import sys

import click

from smt.cli import process
from smt.core.errors import SmtError

# Each is `command` in the module of the same name, in the order that `--help` lists them.
COMMANDS = (
    *("train", "learn", "decode", "eval", "align", "lexicon"),
    *("viz", "export", "score", "suggest", "serve"),
)
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"smt.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            os._exit(_PIPE_CLOSED)  # a normal exit would try the closed pipe again
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)  # without click's "Aborted!"
        except (SmtError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="smt-engine")
def smt() -> None:
    """Statistical machine translation, word alignment and numeral learning.

    Start with `smt train arcturan`, then `smt decode "totat nnat forat arrat mat bat."`.
    """


def main() -> None:
    # The kernels bring their own threads; starting OpenBLAS's only delays the command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # numba and the vocabularies are many objects with few cycles. Searching them costs 0.2 s.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    with process.standard_streams(), process.unwinding_on_signals():
        smt(prog_name="smt", windows_expand_args=False)  # `options.PATH` expands only paths
