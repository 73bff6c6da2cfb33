# The quick run: every stage, no network, a few minutes on two cores.
# Another file given with --configfile is laid over this one. README.md here says more.

name: quick # the run writes results/<name>/
seed: 0 # every random stream derives from it
mirror: null # a folder or URL that replaces the download hosts

data:
  catalogue: config/datasets.tsv
  collection: packaged # "packaged" needs no network; "dcol" is the thesis's 68 problems; or a folder of data files
  only: [] # names from that collection; empty takes all

# The protein problems. They are built from downloaded structures, so the quick run leaves them out.
psp:
  enabled: false
  entries: config/pdb-entries.txt
  windows: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] # residues on each side
  classes: [2, 3, 5]
  discretisations: [UF, UL] # classes of uniform frequency, or of uniform length
  profile_windows: [0, 1, 2, 4] # sets of 20 scores a residue, with two UF classes
  profiles: null # a folder of PSI-BLAST profiles; null takes rows of BLOSUM62
  originals: null # a folder of the Nottingham ARFF files, used instead of rebuilding

measures:
  scaling: range
  nominal: overlap
  missing: class
  C: 0.05 # the thesis's; at 1 the linear SVM is less often the majority rule

# Each takes label_noise and added_attributes too. A new one joins generation.seeds:
#   patients: { file: data/patients.csv, label: outcome }
seeds:
  checkerboard: { rows: 1000, squares: 4 }
  pima: {}
  spiral: { rows: 1000, turns: 2, width: 0.8 }
  wave: { rows: 1000, periods: 3, amplitude: 0.25 }
  yinyang: { step: 0.25 }

generation:
  seeds: [checkerboard, pima, spiral, wave, yinyang]
  objectives: # each is searched in every combination of directions
    - F2-L1-T2
    - F2-L2-L3
    - F2-N1-T1
    - F2-N4-T1
    - F3-N2-T1
    - F3-N3-L3
    - L1-L2-T1
    - L1-L3-T2
    - L1-T1-T2
    - N1-L3-T1
    - N1-N2-N3
    - N1-N4-L1
    - N1-N4-T2
    - N2-N4-L1
    - N3-L1-T2
  encoding: selection # or labelling
  operators: guided # or textbook: bit flips from random halves
  population: 16 # a run costs population × generations evaluations
  generations: 8
  archive: 8 # sets that a run offers beyond its population
  min_rows: 150 # fewer rows make ten-fold accuracies noisy
  min_minority: 0.2
  size: 5000 # distinct sets in the landscape

# Chapter 6's experiments, with the search settings above.
experiments:
  - { experiment: 1, seed: pima, objectives: F2-N4-T1 }
  - { experiment: 2, seed: pima, objectives: N1-N2 }
  - { experiment: 2, seed: yinyang, objectives: N1-N2 }

# Read by the target `reach` alone.
reach:
  runs: 60 # how many runs are repeated with other settings
  C: 1 # the SVM cost that is set against measures.C

sampling:
  projection: standardised # or thesis, which mostly sorts sets by size
  bins: 10
  per_cell: 5
  size: 60 # sets in each of S1-S4
  s4_learners: [C4.5, IB3, NB, PART, RT, SMO] # fixed, so that adding a learner does not move S4
  margin: 0.01 # the lead in accuracy that counts as dominance

# Settings of built-in learners, and your own. One that no list below names joins both:
#   C4.5: { params: { confidence: 0.1 } }
#   HistGB: { class: "sklearn.ensemble:HistGradientBoostingClassifier", params: { max_iter: 50 } }
learners: {}

evaluation:
  landscape_learners: [C4.5, IB3, NB, PART, RT, SMO]
  uci_learners: [C4.5, IB3, IBk, NB, PART, WekaRF, RT, SMO]
  # Scored on S1, to find the set that favours each. thesis.yaml adds the four slowest, to make nineteen.
  pool_learners: [C4.5, IB3, IBk, NB, PART, WekaRF, RT, SMO, Centroid, LDA, Logistic, PolySVM, QDA, RBFSVM, Stump]
  forest_trees: 10 # WekaRF's trees; it is by far the slowest learner at Weka's 100
  protocol:
    name: kfold # or repeated_kfold, holdout, leave_one_out
    folds: 10
    repeats: 10 # for repeated_kfold
    test_share: 0.3333 # for holdout
  metrics: [accuracy, balanced_accuracy, kappa, f_measure, geometric_mean, auc, log_loss, brier]
  landscape_share: 0 # the share of the landscape scored besides S1-S4; 1 scores all of it

contest:
  entrants: [Boosting, RBF-SVM, Dissimilarity] # the three stand-ins; any learner may enter
  time_limit: 3600 # seconds that an entrant has for all of S3

competence:
  learners: [IBk, WekaRF, SMO] # the three of chapters 2 and 4, from the pool
  collection_size: 20 # data sets in each of chapter 2's collections, at most a third of all

# The claims are judged again on a landscape from the textbook operators.
claims:
  textbook_runs: 0 # how many runs are repeated for it; 0 leaves it out
  textbook_size: 100 # sets in each of its four collections

# Read by the target `study` alone, which is `datascape benchmark` in many jobs.
study:
  learners: [HistGB] # built in, MODULE:NAME, or defined under `learners`; the first is set against all others
  against: null # the rivals; null takes those of `benchmark`
  data: [core] # collections, folders and files
  reading: {} # how those files are read, such as {label: outcome, group: patient}
  metric: null # as `benchmark` chooses: accuracy, unless the classes are skewed
  folds: 10
  repeats: 1
  tune: 0 # candidates for every learner
  search: null # by learner, the values to try, such as {Mine: {C: [0.1, 1, 10]}}
  max_rows: 2000 # larger problems are sampled down; null keeps all rows
  time_limit: null # seconds for one fit
  alpha: 0.05
  jobs: 16 # how many jobs share the fits

# Read by the target `atlas` alone, which fits the rivals on real problems. It needs the extra `boosting`.
atlas:
  data: [atlas] # collections, folders and files
  rivals: null # such as [RF, RF (tuned)]; null takes all 22
  refit: true # false takes the scores that the package carries, and fits the rest
  jobs: 64 # how many jobs share the fits

# Read by the target `transfer` alone, which sets designed problems and S1 beside real ones.
transfer:
  learners: [Logistic, kNN, RBFSVM, CART, RF, ExtraTrees, HistGB, NeuralNet]
  real: ucipp # a collection or a folder; the families that shaped `designed` do not judge it
  max_rows: 1000 # larger real problems are sampled down
  sets: 300 # taken from each of `designed` and S1
  folds: 3
  generations: null # the most of each search for a lead; null is as in `datascape design`
  jobs: 16

statistics:
  metric: accuracy
  alpha: 0.05
  tests: [paired_t, wilcoxon, sign, anova, friedman, nemenyi, bonferroni_dunn, holm, hommel]
  control: null # the learner that the others are set against; null takes the best ranked

figures:
  width: null # in inches, such as 3.3 for a journal's column; null lets each figure take up to 7
  font: null # an installed font, such as Arial; null is DejaVu Sans
  edit: null # FILE.py:FUNCTION, which gets each matplotlib Figure before it is saved
  each: {} # those three keys by figure, such as {fig-7-1: {width: 3.3}}
  formats: [png, pdf] # also svg and eps; a PNG is always drawn
