pcb_file: steered.kicad_pcb
costs: {via: 8}
route: {rip: conflicts}
rules:
  - {nets: [CLK], width: 0.3, min_length: 26, max_length: 27}
