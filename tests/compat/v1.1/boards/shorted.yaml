pcb_file: shorted.kicad_pcb
