"""Runs one of rbc's benchmarks; `compile` if none is named."""

import argparse
import importlib
import pkgutil
import sys

from . import commands
from .measure import BenchError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    subparsers = parser.add_subparsers(metavar="SUBCOMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        subparser = subparsers.add_parser(
            found.name.replace("_", "-"),
            help=str(module.__doc__).splitlines()[0].replace("%", "%%"),
            description=module.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(subparser)
        subparser.set_defaults(entry_point=module.run)

    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help")):
        argv = ["compile", *argv]
    args = parser.parse_args(argv)
    try:
        return int(args.entry_point(args))
    except (BenchError, OSError) as error:
        print(f"bench/run: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
