"""The orderers on other people's suites: `python results/public-suites/run.py FOLDER`, with the files below in it."""

import sys
from pathlib import Path

import pandas as pd

import workbench

SUITES = ["wacnew.epd", "STS1-STS15_LAN_v3.epd", "arasan2024.epd", "pet.epd"]
COLUMNS = ["suite", "orderer", "depth", "positions", "ratio", "low", "high", "time_ratio", "verdict"]

frames = []
for suite in SUITES:
    how = {"positions": Path(sys.argv[1], suite), "depth": [4, 5], "limit": 300, "cache": False}
    comparison = workbench.compare("classical", "modern", "champion-fast", "champion", **how)
    frames.append(comparison.frame.assign(suite=suite))
rows = pd.concat(frames)[COLUMNS].round(3)
rows.to_csv(Path(__file__).with_name("public-suites.csv"), index=False)
print(rows.to_string(index=False))
