#!/usr/bin/env python3
from sevenup.cli import main

if __name__ == "__main__":
    main()
