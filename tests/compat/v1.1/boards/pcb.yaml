pcb_file: pcb.dsn
