# What ssh, MPI and srun print when they cannot start the job's processes.
format: 2
category: rendezvous
signatures:
  - id: launcher-cannot-start-nodes
    title: The launcher could not start its remote processes
    triggers:
      [reliably start one or more, 'ssh: connect to host', Host key verification failed,
       'Permission denied (publickey', Unable to create step, Task launch for, PMI_Init, PMIx_Init,
       occurred in MPI_Init, direct launched using, not reachable via ssh, SSH was not successful,
       Horovod was unable to connect, unable to run proxy, 'orted: command not', 'prted: command not',
       'orted: not found', ORTE_ERROR_LOG, HYDU_sock_connect, Error configuring interconnect, route a message,
       "'pdsh' not installed", pdsh@, PasswordAuthentication=no, 'hostname -I']
    patterns:
      - 'was unable to reliably start one or more daemons'
      - 'ssh: connect to host (?!git)(?P<address>[\w.:-]+) port \d+: '
      - '^(?:\S+: )?Host key verification failed|(?<!git)@(?P<address>[\w.-]+): Permission denied \(publickey'
      - 'srun: error: (?:Unable to create step|Task launch for \S+ failed on node (?P<address>[\w.-]+))'
      - 'An error occurred in MPI_Init|PMIx?_Init (?:failed|returned -?[1-9])'
      - 'appears to have been direct launched using "srun"'
      - 'host=(?P<address>\S+) was not reachable via ssh|SSH was not successful'
      - 'Horovod was unable to connect to|unable to run proxy on|launcher .pdsh. not installed'
      - '\b(?:orted|prted): (?:command )?not found'
      - 'ORTE_ERROR_LOG: Data unpack|does not know how to route a message|HYDU_sock_connect .{0,60}unable to connect|launch failed: Error configuring interconnect'
      - 'pdsh@\S+ (?P<address>[\w.-]+): (?:rcmd: socket|connect): '
      - 'Command .{0,40}?(?:PasswordAuthentication=no|hostname -I).{0,200} returned non-zero|suitable master address via .hostname -I'
    unless: [&step-too-large 'More processors requested than permitted|Memory required by task is not available|Unable to satisfy cpu bind request']
    blame: nobody
    hypothesis:
      - 'The launcher could not start or connect the job''s processes.'
      - 'It failed on {{address}}.'
    fixes:
      - summary: pdsh used rsh. Make it use ssh
        snippet: export PDSH_RCMD_TYPE=ssh
        only_if: ['text~pdsh@\S+ \S+ (?:rcmd: socket|connect): ']
      - summary: DeepSpeed could not find the first node's address with `hostname -I`. Give it yourself
        snippet: deepspeed --master_addr FIRST_NODE_IP ...
        only_if: [text~hostname -I]
      - summary: Install pdsh on the first node, or start the job on each node yourself, with deepspeed --no_ssh or torchrun
        snippet: apt-get install pdsh
        only_if: [text~pdsh. not installed]
        reference: https://github.com/stanford-crfm/mistral/issues/38
      - summary: Open MPI is not on the PATH of a non-interactive shell on the other nodes. Install the same version everywhere, and say where
        snippet: mpirun --prefix /PATH/TO/OPENMPI ...
        only_if: ['text~(?:orted|prted): ']
      - summary: Use the same Open MPI version on every node
        only_if: [text~Data unpack]
      - summary: For MPI under srun, choose a PMI plugin that the MPI library was built with, or use mpirun
        snippet: srun --mpi=list
        only_if: [&mpi-start 'text~MPI_Init|PMIx?_Init|direct launched']
      - summary: If the job does not need MPI, importing mpi4py started it, as DeepSpeed does without a launcher. Start the job with torchrun or deepspeed, or uninstall mpi4py
        only_if: [*mpi-start]
        reference: https://github.com/deepspeedai/DeepSpeed/blob/master/deepspeed/comm/comm.py
      - summary: Reinstall mpi4py or Horovod against the MPI library that mpirun belongs to
        only_if: [*mpi-start]
      - summary: Resubmit the job; if the same node fails again, exclude it and tell its administrator
        snippet: sbatch --exclude={{address or NODE}} ...
        only_if: [text~Task launch for|configuring interconnect]
      - summary: Ask srun for no more than the job has, and check that the job had not already ended
        snippet: scontrol show job "$SLURM_JOB_ID"
        only_if: [text~Unable to create step]
      - summary: Set up passwordless ssh from the first node to every node, itself included, and make the environment the same there
        snippet: ssh -o BatchMode=yes NODE hostname
        unless: [*mpi-start, 'text~srun: error: (?:Unable to create|Task launch)|configuring interconnect']
      - summary: On one node, remove the hostfile, so that the launcher needs no ssh
        only_if: [text~PasswordAuthentication|hostfile]
        unless: [nodes>1]
      - summary: Open the firewall between the nodes, since the processes connect back on any port
        only_if: [text~daemons|route a message|HYDU_|Horovod was unable|run proxy]
    references:
      - deepspeedai/DeepSpeed:deepspeed/launcher/runner.py
      - SchedMD/slurm:doc/man/man1/srun.1
      - openpmix/prrte:src/mca/errmgr/base/help-errmgr-base.txt
      - pmodels/mpich:src/pm/hydra/lib/utils/sock.c
    matches:
      - 'ORTE was unable to reliably start one or more daemons.'
      - 'gpu-8: ssh: connect to host gpu-8 port 22: Connection refused'
      - '*** An error occurred in MPI_Init_thread'
      - 'bash: line 1: prted: command not found'
      - "RuntimeError: launcher 'pdsh' not installed."
    near_misses: ['git@example.org: Permission denied (publickey).']

  - id: slurm-step-does-not-fit
    category: config
    title: srun asked for more than the job has
    triggers: [More processors requested, Memory required by task, Unable to satisfy cpu bind, CPU binding outside of job step]
    patterns: [*step-too-large, 'CPU binding outside of job step allocation']
    blame: nobody
    hypothesis: ['Slurm refused the request, because its CPUs or memory do not fit in the job''s allocation or on the nodes.']
    fixes:
      - summary: A job submitted from inside another inherits its CPU binding. Submit it from a login node, or turn binding off
        snippet: srun --cpu-bind=none ...
        only_if: [text~cpu bind]
      - summary: Make srun's --ntasks, --cpus-per-task and --mem no larger than the job's own. A site may keep some cores for the system
        snippet: scontrol show job "$SLURM_JOB_ID"
        reference: https://github.com/E3SM-Project/scream/issues/2112
      - summary: Do not call srun from a program that srun started
        unless: [text~sbatch]
    references: ['SchedMD/slurm:src/common/slurm_errno.c', 'SchedMD/slurm:src/plugins/task/affinity/dist_tasks.c']
    matches:
      - 'srun: error: Unable to create step for job 6120: More processors requested than permitted'
      - 'srun: error: CPU binding outside of job step allocation, allocated CPUs are: 0x00FF.'
    near_misses: ['More processors requested for the tokenizer: 8']

  - id: slurm-variables-conflict
    category: config
    title: srun inherited settings that conflict
    triggers: [SLURM_MEM_PER_NODE are mutually, set by two different environment, Unable to confirm allocation]
    patterns:
      - 'SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive'
      - 'srun: fatal: \S+ set by two different environment variables'
      - 'srun: error: Unable to confirm allocation for job'
    blame: nobody
    hypothesis: ['srun read SLURM_ variables that contradict each other or this job. They usually come from another job, from inside which this one was submitted.']
    fixes:
      - summary: Submit from a login node, or unset the other job's variables first
        snippet: unset SLURM_JOB_ID SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU SLURM_MEM_PER_NODE SLURM_CPUS_PER_TASK SLURM_TRES_PER_TASK
        reference: https://github.com/mehta-lab/recOrder/issues/482
      - summary: Remove any line of the script that sets SLURM_CPUS_PER_TASK or a SLURM_MEM_ variable, and give srun the option instead
        unless: [text~confirm allocation]
    references: ['SchedMD/slurm:src/common/slurm_opt.c', 'SchedMD/slurm:src/srun/allocate.c']
    matches:
      - 'srun: fatal: SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive.'
      - 'srun: fatal: cpus-per-task set by two different environment variables SLURM_CPUS_PER_TASK=8 != SLURM_TRES_PER_TASK=cpu=16'
      - 'srun: error: Unable to confirm allocation for job 6120: Invalid job id specified'
    near_misses: ['SLURM_MEM_PER_NODE=512000']

  - id: mpirun-as-root
    category: config
    title: mpirun refused to run as root
    triggers: [attempt to run as root]
    patterns: ['has detected an attempt to run as root']
    blame: nobody
    hypothesis: ['Open MPI does not start as root unless it is told to.']
    fixes:
      - summary: Run as another user or, in a container, allow it
        snippet: mpirun --allow-run-as-root ...
    references: ['openpmix/prrte:src/mca/schizo/base/schizo_base_stubs.c']
    matches: ['mpirun has detected an attempt to run as root.']
    near_misses: ['WARNING: pip was told not to attempt to run as root']

  - id: mpi-not-enough-slots
    category: device_setup
    title: mpirun was asked for more processes than it has slots
    triggers: [not enough slots]
    patterns: ['There are not enough slots available in the system']
    blame: nobody
    hypothesis: ['Open MPI counts one slot for each core, for each host named without a count, or for each task that the scheduler gave the job.']
    fixes:
      - summary: Start no more than the machines can run, normally one process for each GPU (-np). To run more on purpose, add --oversubscribe
      - summary: Give each host a slot count, in -H or as slots=N in the hostfile. Under Slurm, raise --ntasks-per-node
        snippet: mpirun -np 16 -H node1:8,node2:8 ...
    references: ['openpmix/prrte:src/mca/rmaps/base/help-placement.txt']
    matches: ['There are not enough slots available in the system to satisfy the 8']
    near_misses: ['The cache has not enough slots, and grows']

  - id: slurm-job-refused
    category: config
    title: Slurm refused the job
    triggers: [job submission failed, Unable to allocate resources, look like a batch script, contains DOS line, invalid partition specified]
    patterns:
      - '(?:[Jj]ob submission failed|error: Unable to allocate resources): (?!Invalid generic resource|Requested node configuration)(?P<reason>[^(]{3,120}[^(\s])'
      - 'sbatch: error: (?P<reason>This does not look like a batch script|Batch script contains DOS line breaks)'
      - 'error: (?P<reason>invalid partition specified: \S{1,60})'
    unless: ['More processors requested|Memory required by task']
    blame: nobody
    hypothesis: ['The job never started, because Slurm did not accept it.', 'Slurm said "{{reason}}".']
    fixes:
      - summary: Name an account, partition and QOS that you may use together
        snippet: sacctmgr show associations user="$USER" format=account,partition,qos; sinfo -s
        only_if: ['reason~invalid (?:account|partition|qos)|not permitted|partition specified']
      - summary: Ask for less time or fewer GPUs than the QOS allows, or wait until your other jobs have ended
        snippet: sacctmgr show qos; squeue --me
        only_if: [reason~policy]
      - summary: Give a --time within the partition's limit
        snippet: sinfo -o '%P %l'
        only_if: [reason~time limit is invalid]
      - summary: Slurm's controller is busy or down. Submit again later, after checking that the job was not queued anyway
        snippet: scontrol ping; squeue --me
        only_if: [reason~timed out|contact slurm|temporarily]
      - summary: 'Make #!/bin/bash the very first line of the script'
        only_if: [reason~batch script$]
      - summary: Convert the script's line endings
        snippet: dos2unix SCRIPT
        only_if: [reason~DOS line]
      - summary: Compare the request with each partition's limits
        snippet: sinfo -o '%P %l %G %c %m %D'
        unless: [reason~batch script|timed out|contact slurm|temporarily|time limit]
    references: ['SchedMD/slurm:src/common/slurm_errno.c', 'SchedMD/slurm:src/sbatch/sbatch.c']
    matches:
      - 'sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified'
      - 'srun: error: Unable to allocate resources: Invalid qos specification'
    near_misses: ['Retrying, in case the job submission failed']
