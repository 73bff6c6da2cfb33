"""What every layer needs: errors, checks, atomic files, the compile cache, random streams."""
