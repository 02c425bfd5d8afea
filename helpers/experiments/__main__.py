"""`python -m helpers.experiments` rewrites the kit's records. Then check the numbers in lesson 08's prose."""

import json

from helpers.experiments.runs import build_records
from melon.given.experiments import RECORDS

if __name__ == "__main__":
    RECORDS.write_text(json.dumps(build_records(), ensure_ascii=False, indent=1) + "\n", encoding="utf-8", newline="\n")
    print(f"Wrote {RECORDS} ({RECORDS.stat().st_size // 1024} KB).")
