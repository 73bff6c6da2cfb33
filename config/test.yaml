# The smallest run that passes through every rule, laid over config.yaml.
name: test

generation:
  seeds: [pima, yinyang]
  objectives: [F2-N4-T1, N3-L1-T2]
  population: 8
  generations: 3
  archive: 4
  size: 200

reach:
  runs: 4

sampling:
  size: 12

claims:
  textbook_runs: 4
  textbook_size: 4

evaluation:
  protocol:
    folds: 3

atlas:
  data: [core]
  rivals: [Logistic, CART]
  jobs: 2
