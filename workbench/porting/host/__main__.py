"""`python -m workbench.porting.host FOLDER` writes the headers of the C++ board and search to that folder."""

import argparse
from pathlib import Path

from workbench.porting.host import write_headers

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_headers(parser.parse_args().folder)
