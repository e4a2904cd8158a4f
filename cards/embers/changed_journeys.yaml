# Invented: one journey gains a peril.

- id: journey_3_2
  perils: [smoke]
