"""The measures of Lorena et al. (2019), which see the data through other columns and another distance."""
