import json
import sys

for line in sys.stdin:
    if moves := json.loads(line).get("view", {}).get("moves"):
        print(json.dumps({"move": moves[-1]}), flush=True)
