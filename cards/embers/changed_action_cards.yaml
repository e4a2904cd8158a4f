# Invented: Burning Bridges is a little quicker at level 2. A changed card lists only what differs.

- id: red_burning_bridges
  levels:
    2: {initiative: 3}
