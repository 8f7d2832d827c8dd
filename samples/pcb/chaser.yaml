name: LED chaser
description: A 555 timer and a 4017 counter light a ring of ten LEDs in turn. Two layers, parts on both sides.
pcb_file: chaser.dsn
edge_clearance: 0.5
expect: {status: routed}
