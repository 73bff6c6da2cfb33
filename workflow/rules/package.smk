# The reference tables that the package carries.
