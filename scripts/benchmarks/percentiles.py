"""Measure the thesis's real problems with the defaults, for the percentiles of `datascape measure`."""

import argparse
import warnings

from launch import ROOT

import datascape
from datascape.measures.collection import measure_collection


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that holds uci/NAME.dat")
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    table = measure_collection(datascape.collection("dcol", mirror=parser.parse_args().mirror), preset=None)
    table.to_csv(ROOT / "src/datascape/toolkit/real_problems.csv", index=False)


if __name__ == "__main__":
    main()
