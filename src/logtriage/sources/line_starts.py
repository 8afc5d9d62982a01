"""Text that programs print at the start of a line. What stands before it was added by something else."""

import re

FRAME = r'File "[^"]{1,400}", line \d'
TRACEBACK = r"Traceback \(most recent call last\)"
# Prefixes of PyTorch, launchers and NCCL, and the headers of PyTorch's and Slurm's own messages.
HEADER = (
    r"\[(?:rank|default)\d{1,7}\]:|\[[^\s,\[\]]{1,60},\d{1,7}\]<std(?:out|err)>:"
    r"|\([^\s(),]{0,80}(?: rank=\d{1,7})? ?pid=\d{1,9}(?:, ip=[\w.:]+)?\) "
    r"|(?<![\w.-])[A-Za-z][\w.-]{0,80}:\d{1,9}:\d+ \[\d{1,3}\] "
    r"|(?<![\w\[])\[?[IWEF]\d{3,4} \d\d:\d\d:\d\d\.|\[[IWEF] \w+\.[ch]pp:"
    r"|(?<![\w/-])(?:srun|slurmstepd(?:-[\w.-]+)?): (?:error|Job|Term|Force)|terminate called "
)

_LINE_START = re.compile(
    rf"{HEADER}|{TRACEBACK}|\s*{FRAME[:6]}|[\w.]*[a-z](?:Error|Exception): "
    r"|(?:INFO|WARNING|ERROR):|=====|-----"
)


def starts_a_line(text: str) -> bool:
    return bool(_LINE_START.match(text))
