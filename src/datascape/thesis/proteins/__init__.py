"""The PSP problems: predict a residue's coordination number from its neighbours in the chain.

That number is Σ 1 / (1 + exp(3(r − 10))) over the residues more than two places away, r Å from Cβ to Cβ.
AA-w4-2UF has a nominal amino acid for four residues on each side, and two classes of uniform frequency.

Only the first model and each atom's first location count. Cα stands in for a missing Cβ. A modified amino
acid takes its parent's letter, or X. A window shows residues beyond an end or in a break as `end`. Chains of
under ten residues are left out, and so are those with 80% of their five-residue words in an earlier chain.
"""
