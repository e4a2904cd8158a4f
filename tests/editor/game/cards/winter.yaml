- id: dire_wolf
  color: white
