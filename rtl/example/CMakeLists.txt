# A worked example of a user's own core: see docs/cores.md.
memgrove_core(NAME example-multiplier KINDS multiplier
  TOP digit_multiplier SOURCES digit_multiplier.sv PARAMETERS DigitBits=16)
