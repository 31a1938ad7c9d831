"""Writes each distinct statement that the service sent, from the sandbox's logs, to a file of its own."""

import json
import sys
from pathlib import Path

logs, out = map(Path, sys.argv[1:])
statements = set()
for log in logs.glob("*.jsonl"):
    # A sandbox that was killed can leave half a line at the end.
    for line in log.read_bytes().split(b"\n")[:-1]:
        entry = json.loads(line)
        if entry["application"].startswith("tailrace") and not entry["application"].startswith("tailrace-test"):
            statements.add(entry["sql"])
if not statements:
    sys.exit(f"{logs} holds no statement of the service")
out.mkdir()
for number, statement in enumerate(sorted(statements)):
    (out / f"{number}.sql").write_text(statement, encoding="utf-8")
