"""Serves calls to the functions of the script in the first argument.

python.js sends one JSON line per call, and receives one JSON line per response.
"""

import json
import os
import runpy
import sys
import traceback

# Output of the script and of its child processes goes to standard error, apart from the responses.
responses = os.fdopen(os.dup(sys.stdout.fileno()), "w")
os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

functions = runpy.run_path(sys.argv[1])
for line in sys.stdin:
    call = json.loads(line)
    try:
        response = json.dumps({"result": functions[call["name"]](*call["args"])}, allow_nan=False)
    except Exception:
        response = json.dumps({"error": traceback.format_exc()})
    print(response, file=responses, flush=True)
