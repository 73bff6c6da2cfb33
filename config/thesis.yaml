# The thesis's scale, laid over config.yaml. It downloads the UCI problems and the protein structures unless `mirror` is set.
name: thesis

data:
  collection: dcol

psp:
  enabled: true

generation:
  population: 134
  generations: 50
  archive: 134
  size: 80000

sampling:
  size: 300

evaluation:
  pool_learners:
    [C4.5, IB3, IBk, NB, PART, WekaRF, RT, SMO, AdaBoost, Bagging, Centroid, GB, LDA, Logistic, MLP, PolySVM, QDA,
     RBFSVM, Stump]
  forest_trees: 100

claims:
  textbook_runs: 150
