# Lantern's issues. A git source has none, so they are stored as a sync from GitHub would store them.
- number: 200
  title: "[Roadmap] Serving chat traffic"
  by: ingrid
  days_ago: 30
  labels: [roadmap]
  body: |
    ## Phase 1: Scheduling and memory
    - [x] Paged blocks for the KV cache
    - [ ] Request priorities (#225)
    - [ ] Prefix cache
    - [ ] Preempt long requests

    ## Phase 2: The API
    - [x] A health check
    - [ ] Stream tokens as server-sent events
    - [ ] Cancel a request when its client disconnects

- number: 197
  title: "[Bug] The example in the quickstart uses a port that is taken"
  by: lucia
  days_ago: 38
  closed_days_ago: 33
  labels: [bug, documentation]
  body: docs/quickstart.md says 8080, which the metrics exporter also uses.

- number: 240
  title: "[Bug] KeyError when a client disconnects"
  by: priya
  days_ago: 12
  labels: [bug, kv-cache]
  assignees: [maya]
  body: |
    Closing the connection halfway through a reply stops the server.

    ```
    Traceback (most recent call last):
      File "lantern/scheduler/core.py", line 31, in finish
        self.pool.release(request.id)
      File "lantern/kv_cache/blocks.py", line 25, in release
        self.free.extend(self.held.pop(owner))
    KeyError: '5f0c2a'
    ```

- number: 241
  title: "[Bug] A pruned model answers with nonsense after int8 conversion"
  by: mateo
  days_ago: 6
  labels: [bug]
  body: |
    Layers that pruning has emptied come out as NaN.

    ```
    lantern/quantization/int8.py:6: RuntimeWarning: invalid value encountered in divide
    ```

- number: 242
  title: "[Feature] Support stop sequences in sampling"
  by: yuki
  days_ago: 9
  labels: [feature]
  body: Generation should end at a string that the caller gives, as other servers allow.

- number: 243
  title: "[Bug] An empty prompt holds a block for ever"
  by: priya
  days_ago: 5
  closed_days_ago: 0.5
  labels: [bug]
  body: Send an empty string as the prompt to the API server, and the request never ends.

- number: 244
  title: Server dies under load when requests are cancelled
  by: omar
  days_ago: 2
  body: |
    It happens a few times an hour behind our load balancer.

    ```
    Traceback (most recent call last):
      File "/srv/lantern/lantern/scheduler/core.py", line 31, in finish
        self.pool.release(request.id)
      File "/srv/lantern/lantern/kv_cache/blocks.py", line 25, in release
        self.free.extend(self.held.pop(owner))
    KeyError: '91be77'
    ```

- number: 245
  title: "[Bug] UnicodeDecodeError while streaming Japanese"
  by: yuki
  days_ago: 7
  body: |
    ```
    Traceback (most recent call last):
      File "lantern/tokenizer.py", line 8, in decode
        return bytes(tokens).decode()
    UnicodeDecodeError: 'utf-8' codec can't decode byte 0xe3 in position 0: unexpected end of data
    ```

- number: 246
  title: "[Feature] Let the scheduler preempt long requests"
  by: mateo
  days_ago: 4
  labels: [feature]
  body: One long reply can hold a place in the batch for minutes, while short ones wait.
  then:
    - {days_ago: 1.5, by: tomas, escalate: "Should a preempted request keep its blocks, or be computed again?"}

- number: 247
  title: "[Documentation] How do I choose the number of KV cache blocks?"
  by: omar
  days_ago: 0.6
  body: config/default.yaml has 4096, and docs/quickstart.md does not say what that costs in memory.
