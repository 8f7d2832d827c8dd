name: controller
description: A two-layer KiCad board with ground pours, a wider class for power, and mounting holes.
pcb_file: controller.kicad_pcb
expect: {status: routed}
