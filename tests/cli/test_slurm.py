"""scripts/slurm-run against stand-ins for sbatch and squeue. scripts/slurm-trial uses the real ones."""

import os
import subprocess

from harness import FIVE_BY_SIX, PROJECT, WIREBATCH, CliTest

# Runs the job at once. Its script is the argument before --shard-task or --merge-task.
SBATCH = """#!/bin/bash
echo "sbatch $*" >>calls
while [[ $2 != --*-task || $2 == --cpus-per-task ]]; do [[ $1 != --output ]] || log=$2; shift; done
SLURM_ARRAY_TASK_ID=1 "$@" >"$log"
echo "$(wc -l <calls)$SUFFIX"
"""
SQUEUE = """#!/bin/bash
echo "squeue $*" >>calls
[[ -z $SUFFIX ]] || echo "CLUSTER: east"
"""


class SlurmRun(CliTest):
    def calls(self, suffix):
        self.write("boards/a.yaml", FIVE_BY_SIX)
        self.write("bin/sbatch", SBATCH).chmod(0o755)
        self.write("bin/squeue", SQUEUE).chmod(0o755)
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        done = subprocess.run(
            [PROJECT / "scripts/slurm-run", "--shards", "1", "--wait", "boards", "out"],
            cwd=self.folder,
            env={**os.environ, "PATH": path, "WIREBATCH": WIREBATCH, "SUFFIX": suffix},
            capture_output=True,
            text=True,
            timeout=60,
            check=True,
        )
        self.assertEqual(done.stdout.splitlines()[0], "1 2")
        self.assertEqual(self.json("out/a.yaml.json")["length"], 7)
        return self.text("calls").splitlines()

    def test_one_cluster_is_not_named(self):
        self.assertNotIn("--clusters", " ".join(self.calls("")))

    def test_the_merge_and_the_wait_go_to_the_cluster_of_the_array(self):
        _, merge, wait = self.calls(";east")
        self.assertRegex(merge, "--clusters east .*afterany:1 ")
        self.assertIn("--clusters east --jobs 2 ", wait)
