#!/usr/bin/env python
from admissions.cli import main

if __name__ == "__main__":
    main()
