"""`python main.py …` is `evenhand …`."""

from evenhand.cli import main

if __name__ == "__main__":
    main()
