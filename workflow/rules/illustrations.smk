# The figures that explain the measures and describe the collections.
