pcb_file: boxed.kicad_pcb
