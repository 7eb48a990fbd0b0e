"""The subcommands of bench/run, one module each, found by listing this folder.

A module's name is the subcommand's, with `-` for `_`, and its docstring is the
help. It defines:

    def add_arguments(parser: argparse.ArgumentParser) -> None
    def run(args: argparse.Namespace) -> int    # the exit status
"""
