# conda env create --file environment.yml && conda activate datascape && snakemake
name: datascape
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  # The pinned versions; Snakemake and pymoo come from pip in any case.
  - pip:
      - --requirement workflow/envs/run.txt
      - --requirement workflow/envs/proteins.txt # only psp.enabled needs these
      - --editable .
