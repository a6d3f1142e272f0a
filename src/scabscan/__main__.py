"""Starts the command line, whose imports take long enough to be interrupted."""

from scabscan.interrupts import stopping_on_ctrl_c


def main() -> None:
    with stopping_on_ctrl_c():
        from scabscan import cli

        cli.main()


if __name__ == "__main__":
    main()
