"""The PSP problems: predict a residue's coordination number from its neighbours in the chain."""
