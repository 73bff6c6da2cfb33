$schema: https://json-schema.org/draft/2020-12/schema
description: A datascape run. config/README.md explains each key.
type: object
additionalProperties: false
required: [study, transfer, figures]
properties:
  name:
    allOf: [{ $ref: "#/$defs/name" }, { not: { enum: [reference, redrawn] } }]
  seed: { type: integer, minimum: 0, maximum: 4294967295 }
  mirror: { type: [string, "null"] }
  data:
    type: object
    additionalProperties: false
    properties:
      catalogue: { type: string }
      collection: { type: string }
      only: { type: array, uniqueItems: true, items: { type: string } }
  psp:
    type: object
    additionalProperties: false
    properties:
      enabled: { type: boolean }
      entries: { type: string }
      windows: { $ref: "#/$defs/windows", minItems: 1 }
      classes: { type: array, minItems: 1, uniqueItems: true, items: { type: integer, minimum: 2, maximum: 10 } }
      discretisations: { type: array, minItems: 1, uniqueItems: true, items: { enum: [UF, UL] } }
      profile_windows: { $ref: "#/$defs/windows" }
      profiles: { type: [string, "null"] }
      originals: { type: [string, "null"] }
  measures:
    type: object
    additionalProperties: false
    properties:
      scaling: { enum: [range, none, std] }
      nominal: { enum: [overlap, vdm] }
      missing: { enum: [class, overall] }
      C: { $ref: "#/$defs/positive" }
  seeds:
    type: object
    propertyNames: { $ref: "#/$defs/name" }
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        kind: { enum: [checkerboard, spiral, wave, yinyang, clusters, pima] }
        file: { type: string }
        label: { type: string }
        label_noise: { type: number, minimum: 0, maximum: 0.5 }
        added_attributes: { type: integer, minimum: 0, maximum: 1000 }
        rows: { type: integer, minimum: 10, maximum: 100000 }
        squares: { type: integer, minimum: 2 }
        turns: { $ref: "#/$defs/positive" }
        width: { type: number, minimum: 0 }
        periods: { $ref: "#/$defs/positive" }
        amplitude: { type: number, minimum: 0 }
        step: { type: number, minimum: 0.04, maximum: 2 }
        clusters: { type: integer, minimum: 2 }
        mothers: { enum: [uniform, poisson] }
        spread: { $ref: "#/$defs/positive" }
  generation:
    type: object
    additionalProperties: false
    properties:
      seeds: { $ref: "#/$defs/names" }
      objectives: { type: array, minItems: 1, uniqueItems: true, items: { type: string } }
      encoding: { enum: [selection, labelling] }
      operators: { enum: [guided, textbook] }
      population: { type: integer, minimum: 4, maximum: 10000 }
      generations: { type: integer, minimum: 1 }
      archive: { type: integer, minimum: 0 }
      min_rows: { type: integer, minimum: 4 }
      min_minority: { type: number, minimum: 0, maximum: 0.5 }
      size: { type: integer, minimum: 14 }
  experiments:
    type: array
    minItems: 1
    items:
      type: object
      additionalProperties: false
      required: [experiment, seed, objectives]
      properties:
        experiment: { type: integer }
        seed: { $ref: "#/$defs/name" }
        objectives: { type: string }
  reach:
    type: object
    additionalProperties: false
    properties:
      runs: { type: integer, minimum: 1 }
      C: { $ref: "#/$defs/positive" }
  sampling:
    type: object
    additionalProperties: false
    properties:
      projection: { enum: [standardised, thesis] }
      bins: { type: integer, minimum: 1, maximum: 100 }
      per_cell: { type: integer, minimum: 1 }
      size: { type: integer, minimum: 2 }
      s4_learners: { $ref: "#/$defs/names", minItems: 2 }
      margin: { type: number, minimum: 0, exclusiveMaximum: 1 }
  learners:
    type: object
    propertyNames: { $ref: "#/$defs/name" }
    additionalProperties:
      type: [object, "null"]
      additionalProperties: false
      properties:
        class: { type: string }
        params: { type: object }
        scaling: { enum: [standard, range, none] }
  evaluation:
    type: object
    additionalProperties: false
    properties:
      landscape_learners: { $ref: "#/$defs/names", minItems: 2 }
      uci_learners: { $ref: "#/$defs/names", minItems: 2 }
      pool_learners: { $ref: "#/$defs/names", minItems: 2 }
      forest_trees: { type: integer, minimum: 1 }
      protocol:
        type: object
        additionalProperties: false
        properties:
          name: { enum: [kfold, repeated_kfold, holdout, leave_one_out] }
          folds: { type: integer, minimum: 2 }
          repeats: { type: integer, minimum: 1 }
          test_share: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
      metrics:
        type: array
        uniqueItems: true
        items: { $ref: "#/$defs/metric" }
      landscape_share: { type: number, minimum: 0, maximum: 1 }
  contest:
    type: object
    additionalProperties: false
    properties:
      entrants: { $ref: "#/$defs/names" }
      time_limit: { $ref: "#/$defs/positive" }
  competence:
    type: object
    additionalProperties: false
    properties:
      learners: { $ref: "#/$defs/names", minItems: 3, maxItems: 3 }
      collection_size: { type: integer, minimum: 2 }
  claims:
    type: object
    additionalProperties: false
    properties:
      textbook_runs: { type: integer, minimum: 0 }
      textbook_size: { type: integer, minimum: 2 }
  study:
    type: object
    additionalProperties: false
    properties:
      learners: { $ref: "#/$defs/words" }
      against: { anyOf: [{ $ref: "#/$defs/words" }, { type: "null" }] }
      data: { $ref: "#/$defs/words" }
      reading: { type: object }
      metric: { type: [string, "null"] }
      search: { type: [object, "null"], additionalProperties: { type: object } }
      folds: { type: integer, minimum: 2 }
      repeats: { type: integer, minimum: 1 }
      tune: { type: integer, minimum: 0 }
      max_rows: { type: [integer, "null"], minimum: 4 }
      time_limit: { type: [number, "null"], exclusiveMinimum: 0 }
      alpha: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
      jobs: { type: integer, minimum: 1, maximum: 10000 }
  atlas:
    type: object
    additionalProperties: false
    properties:
      data: { $ref: "#/$defs/words" }
      rivals: { anyOf: [{ $ref: "#/$defs/words" }, { type: "null" }] }
      refit: { type: boolean }
      jobs: { type: integer, minimum: 1, maximum: 10000 }
  transfer:
    type: object
    additionalProperties: false
    properties:
      learners:
        type: array
        minItems: 2
        uniqueItems: true
        items: { enum: [Logistic, kNN, RBFSVM, CART, RF, ExtraTrees, HistGB, NeuralNet] }
      real: { type: string }
      max_rows: { type: integer, minimum: 100 }
      sets: { type: integer, minimum: 2 }
      folds: { type: integer, minimum: 2 }
      generations: { type: [integer, "null"], minimum: 0 }
      jobs: { type: integer, minimum: 1, maximum: 10000 }
  statistics:
    type: object
    additionalProperties: false
    properties:
      metric: { $ref: "#/$defs/metric" }
      alpha: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
      tests:
        type: array
        minItems: 1
        uniqueItems: true
        items:
          enum: [paired_t, wilcoxon, sign, anova, friedman, nemenyi, bonferroni_dunn, holm, hommel]
      control: { type: [string, "null"] }
  figures:
    type: object
    additionalProperties: false
    properties:
      width: &width { type: [number, "null"], minimum: 1, maximum: 20 }
      font: &text { type: [string, "null"], minLength: 1 }
      edit: *text
      each:
        type: object
        additionalProperties:
          type: object
          additionalProperties: false
          properties: { width: *width, font: *text, edit: *text }
      formats: { type: array, uniqueItems: true, items: { enum: [png, pdf, svg, eps] } }

$defs:
  # Names become parts of paths.
  name: { type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._+-]*$" }
  names: { type: array, minItems: 1, uniqueItems: true, items: { $ref: "#/$defs/name" } }
  words: { type: array, minItems: 1, items: { type: string } }
  windows: { type: array, uniqueItems: true, items: { type: integer, minimum: 0, maximum: 20 } }
  positive: { type: number, exclusiveMinimum: 0 }
  metric:
    enum: [accuracy, balanced_accuracy, kappa, f_measure, geometric_mean, auc, log_loss, brier]
