# Pull requests that were reviewed and have merged, which give the lead's view a past. Written like pulls.yaml.
- number: 184
  title: "[Startup] Print a banner at start"
  body: So that a log shows which model was loaded.
  by: jonas
  days_ago: 26
  merged_days_ago: 22.5
  write:
    lantern/startup/banner.py: |
      def greet(model: str) -> None:
          print("Lantern is serving", model)
    lantern/startup/address.py: |
      def point_to(url: str) -> None:
          print("listening at", url)
  then:
    - {days_ago: 24.6, by: elena, rule: code/debug-leftover, dismiss: "Printing is what this module is for."}
    - {days_ago: 24.5, by: elena, ready: ""}
    - {days_ago: 22.6, by: rafael, approve: ""}

- number: 185
  title: "[Metrics] Add buckets for latencies"
  body: A mean hides the slow requests.
  by: amara
  days_ago: 25
  merged_days_ago: 18
  write:
    lantern/buckets.py: |
      BOUNDS = (0.01, 0.1, 1.0, 10.0)


      def bucket_of(seconds: float) -> int:
          return bisect_left(BOUNDS, seconds)
  then:
    - {days_ago: 24.2, by: tomas, request_changes: "`bisect_left` is never imported."}
    - days_ago: 21
      push: Import what is used
      replace:
        lantern/buckets.py: {"BOUNDS = ": "from bisect import bisect_left\n\nBOUNDS = "}
    - {days_ago: 20, by: tomas, ready: "Mended."}
    - {days_ago: 18.1, by: ingrid, approve: ""}

- number: 186
  title: "[Docs] List the status codes"
  body: Clients need to know which ones to retry.
  by: lucia
  days_ago: 23
  merged_days_ago: 22
  write:
    docs/status-codes.md: |-
      # Status codes

      Retry after a 503. A 400 means that the request itself is wrong.
  then:
    - {days_ago: 22.7, by: elena, ready: ""}
    - {days_ago: 22.1, by: rafael, approve: ""}

- number: 187
  title: "[Startup] Show progress while weights load"
  body: A large model looked like a hang.
  by: felix
  days_ago: 21
  merged_days_ago: 13
  write:
    lantern/startup/weights.py: |
      def tick(done: int, total: int) -> None:
          print("loaded", done, "of", total)
    lantern/startup/timing.py: |
      def finish(seconds: float) -> None:
          print("ready after", seconds)
  then:
    - {days_ago: 17.1, by: wen, rule: code/debug-leftover, dismiss: "This is output for the user."}
    - {days_ago: 17, by: wen, ready: ""}
    - {days_ago: 13.2, by: ingrid, approve: ""}

- number: 188
  title: "[Quantization] Pack two int4 values into a byte"
  body: Groundwork for 4-bit weights.
  by: amara
  days_ago: 20
  merged_days_ago: 11
  write:
    lantern/quantization/packing.py: |
      def pack(low: int, high: int) -> int:
          return low | high << 4
  then:
    - {days_ago: 18.4, by: kenji, ready: ""}
    - {days_ago: 15, by: ingrid, request_changes: "A negative value spills into its neighbour."}
    - days_ago: 13
      push: Mask both halves
      replace:
        lantern/quantization/packing.py: {"low | high << 4": "(low & 15) | (high & 15) << 4"}
    - {days_ago: 11.1, by: ingrid, approve: ""}

- number: 189
  title: "[CI] Cache downloaded packages"
  body: It saves two minutes on each run.
  by: jonas
  days_ago: 17
  merged_days_ago: 15.8
  write:
    ci/cache.yaml: |-
      key: pyproject.toml
      folders: [.pip-cache]
  then:
    - {days_ago: 16.8, by: elena, ready: ""}
    - {days_ago: 15.9, by: rafael, approve: ""}

- number: 190
  title: "[Startup] Count the requests served, on exit"
  body: Handy when nobody scrapes the metrics.
  by: lucia
  days_ago: 15
  merged_days_ago: 9
  write:
    lantern/startup/farewell.py: |
      def say_goodbye(requests: int) -> None:
          print("served", requests)
    lantern/startup/failures.py: |
      def own_up(failures: int) -> None:
          print("failed", failures)
  then:
    - {days_ago: 12.1, by: tomas, rule: code/debug-leftover, dismiss: "Everything under startup/ prints on purpose."}
    - {days_ago: 12, by: tomas, ready: ""}
    - {days_ago: 9.1, by: rafael, approve: ""}

- number: 191
  title: "[Sampling] Penalise repeated tokens"
  body: Small models loop without it.
  by: felix
  days_ago: 13
  merged_days_ago: 6
  write:
    lantern/penalties.py: |
      def penalise(logits, seen: list[int], penalty: float):
          return logits - penalty * np.bincount(seen, minlength=len(logits))
  then:
    - {days_ago: 12.5, by: noor, request_changes: "numpy is not imported here."}
    - days_ago: 10
      push: Import numpy
      replace:
        lantern/penalties.py: {"def penalise": "import numpy as np\n\n\ndef penalise"}
    - {days_ago: 9.6, by: noor, ready: ""}
    - {days_ago: 6.2, by: ingrid, approve: ""}

- number: 192
  title: "[Startup] Warn when the port is open to the network"
  body: There is no authentication by default.
  by: amara
  days_ago: 10
  merged_days_ago: 7
  write:
    lantern/startup/cautions.py: |
      def caution(host: str) -> None:
          print("anyone who can reach", host, "can use this server")
    lantern/startup/advice.py: |
      def advise(flag: str) -> None:
          print("to ask for a key, pass", flag)
  then:
    - {days_ago: 9.3, by: chidi, rule: code/debug-leftover, dismiss: "It is meant to be seen."}
    - {days_ago: 9.2, by: chidi, ready: ""}
    - {days_ago: 7.1, by: rafael, approve: ""}

- number: 193
  title: "[Startup] List the models that are on disk"
  body: To find the name to serve.
  by: jonas
  days_ago: 8
  merged_days_ago: 3
  write:
    lantern/startup/listing.py: |
      def name_models(names: list[str]) -> None:
          print("found", names)
    lantern/startup/folders.py: |
      def name_folder(folder: str) -> None:
          print("looked in", folder)
  then:
    - {days_ago: 5.6, by: elena, rule: code/debug-leftover, dismiss: "Meant for the terminal, like the others."}
    - {days_ago: 5.5, by: elena, ready: ""}
    - {days_ago: 3.1, by: rafael, approve: ""}

# It supersedes #239.
- number: 206
  title: "[API server] Refuse an empty prompt"
  body: "Fixes #243."
  by: lucia
  days_ago: 4
  merged_days_ago: 0.5
  replace:
    lantern/api_server/routes.py: {'if "prompt" not in body:': 'if not body.get("prompt"):'}
  then:
    - {days_ago: 3.5, by: chidi, ready: "A missing prompt is still refused."}
    - {days_ago: 0.6, by: rafael, approve: ""}
