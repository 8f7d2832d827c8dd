pcb_file: narrow.kicad_pcb
