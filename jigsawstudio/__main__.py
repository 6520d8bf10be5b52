"""`python -m jigsawstudio` is the `jigsawstudio` command."""

from jigsawstudio.cli import main

if __name__ == "__main__":
    main()
