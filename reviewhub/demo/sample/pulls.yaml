# Lantern's pull requests. Under `then` is what people did to each, in order; a rebase comes last.

# Nobody has looked at most of these.
- number: 231
  title: "[Metrics] Rename record() to increment()"
  body: The old name suggested that it stores samples. It only adds to a counter.
  by: felix
  days_ago: 2.2
  replace:
    lantern/metrics.py: {"def record(": "def increment("}

- number: 214
  title: "[KV cache] Reuse blocks for a shared prompt prefix"
  body: |
    Chat requests repeat the same system prompt, so we compute its blocks again and again.

    - Full blocks are keyed by a hash of their tokens and of the block before.
    - The least recently used entry goes first when the cache is full.

    Part of #200.
  by: sana
  days_ago: 11
  write:
    lantern/kv_cache/prefix.py: |
      from collections import OrderedDict

      from lantern.kv_cache.blocks import BLOCK_SIZE


      def block_keys(tokens: list[int]) -> list[int]:
          keys, previous = [], 0
          for start in range(0, len(tokens) - BLOCK_SIZE + 1, BLOCK_SIZE):
              previous = hash((previous, *tokens[start : start + BLOCK_SIZE]))
              keys.append(previous)
          return keys


      class PrefixCache:
          def __init__(self, capacity: int) -> None:
              self.capacity = capacity
              self.blocks: OrderedDict[int, int] = OrderedDict()
              self.hits = 0
              self.misses = 0

          def lookup(self, tokens: list[int]) -> list[int]:
              found = []
              for key in block_keys(tokens):
                  if key not in self.blocks:
                      self.misses += 1
                      break
                  self.blocks.move_to_end(key)
                  self.hits += 1
                  found.append(self.blocks[key])
              return found

          def insert(self, tokens: list[int], blocks: list[int]) -> list[int]:
              evicted = []
              for key, block in zip(block_keys(tokens), blocks):
                  self.blocks[key] = block
                  if len(self.blocks) > capacity:
                      evicted.append(self.blocks.popitem(last=False)[1])
              return evicted

          def hit_rate(self) -> float:
              lookups = self.hits + self.misses
              return self.hits / lookups if lookups else 0.0

- number: 219
  title: "[Docs] Show how to serve a quantized model"
  body: Several people asked how to load int8 weights.
  by: jonas
  days_ago: 7.5
  write:
    docs/quantization.md: |-
      # Quantized models

      Convert the weights once, then serve them as usual:

          lantern quantize /home/jonas/models/small-7b --out small-7b-int8
          lantern serve small-7b-int8

- number: 223
  title: "[Tokenizer] Do not crash on half a character"
  body: "A stream can stop in the middle of a UTF-8 sequence. Decoding then raised, and the request was lost. Fixes #245."
  by: amara
  days_ago: 5.3
  replace:
    lantern/tokenizer.py: {"bytes(tokens).decode()": 'bytes(tokens).decode(errors="replace")'}
  append:
    tests/test_tokenizer.py: |
      def test_half_a_character():
          assert Tokenizer().decode([0xE2]) == "\ufffd"

- number: 228
  title: "[Config] Add a profile for small GPUs"
  body: Fits a 7B model in 8 GB.
  by: jonas
  days_ago: 3.1
  write:
    config/small-gpu.yaml: |
      scheduler:
        max_batch: 8
       max_waiting: 64
      kv_cache:
        blocks: 1024

- number: 232
  title: "[Quantization] Scale each output channel on its own"
  body: One outlier row currently costs every other row its precision.
  by: dmitri
  days_ago: 1.4
  append:
    lantern/quantization/int8.py: |
      def quantize_rows(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
          scales = np.abs(weights).max(axis=1, keepdims=True) / 127
          return np.round(weights / scales).astype(np.int8), scales

- number: 234
  title: "[API server] Report the version at /health"
  body: So that a rollout can tell old replicas from new ones.
  by: lucia
  days_ago: 0.2
  replace:
    lantern/api_server/routes.py:
      "import uuid\n": "import uuid\nfrom importlib.metadata import version\n"
      '{"status": "ok"}': '{"status": "ok", "version": version("lantern")}'

- number: 233
  title: "[CI] Test on Python 3.13 as well"
  body: numpy has wheels for it now.
  by: amara
  days_ago: 0.8
  replace:
    ci/pipeline.yaml: {'["3.11"]': '["3.11", "3.13"]'}

- number: 208
  title: "[KV cache] Say why a request's blocks are released"
  body: To tell finished requests from cancelled ones in the metrics.
  by: dmitri
  days_ago: 1.9
  replace:
    lantern/kv_cache/blocks.py:
      "BLOCK_SIZE = 16\n": "from lantern.metrics import record\n\nBLOCK_SIZE = 16\n"
      "owner: str) -> None:\n": "owner: str, reason: str) -> None:\n        record(f\"released_{reason}\")\n"
  then:
    - {days_ago: 0.7, by: maya, ready: "The finding is right, but Dmitri's next change mends the caller. Merge them together."}

- number: 210
  title: "[Scheduler] Keep waiting requests across a restart"
  body: A deploy drops whatever is still in the queue.
  by: amara
  days_ago: 1.1
  write:
    lantern/scheduler/snapshot.py: |
      import pickle
      from pathlib import Path

      from lantern.request import Request


      def save(waiting: list[Request], path: Path) -> None:
          path.write_bytes(pickle.dumps(waiting))


      def restore(path: Path) -> list[Request]:
          try:
              waiting = pickle.loads(path.read_bytes())
          except Exception:
              return []
          print("restored", len(waiting))
          return waiting
  append:
    docs/quickstart.md: |
      Waiting requests survive a [restart](restarts.md).
  then:
    - {days_ago: 0.9, by: tomas, escalate: "Should the queue outlive the process at all? Clients retry after a deploy, so we might serve a request twice."}

- number: 181
  title: "[Tokenizer] Count tokens without keeping them"
  body: Billing needs only the number.
  by: jonas
  days_ago: 85
  write:
    lantern/counting.py: |
      def count_tokens(text: str) -> int:
          return len(text.encode())

# These repeat others: the first two #229, and the third #206, which has merged.
- number: 237
  title: Stop NaN weights after pruning
  body: "Fixes #241."
  by: amara
  days_ago: 1.2
  replace:
    lantern/quantization/int8.py:
      "    return np.round(": "    if scale == 0:\n        return np.zeros(weights.shape, np.int8), 1.0\n    return np.round("

- number: 238
  title: "[Bugfix] Guard a division in quantize()"
  body: "Fixes #241."
  by: lucia
  days_ago: 0.4
  replace:
    lantern/quantization/int8.py: {".max()) / 127": ".max()) / 127 or 1.0"}

- number: 239
  title: Answer 400 when there is nothing to complete
  body: "Fixes #243."
  by: felix
  days_ago: 2.9
  replace:
    lantern/api_server/routes.py:
      "    prompt = tokenizer": "    if not body[\"prompt\"]:\n        raise BadRequest(\"prompt is empty\")\n    prompt = tokenizer"

# Somebody is reviewing these.
- number: 225
  title: "[Scheduler] Let a request carry a priority"
  body: "Interactive requests should overtake batch jobs. Equal priorities keep their order. Part of #200."
  by: felix
  days_ago: 4.2
  replace:
    lantern/request.py: {"    output: list": "    priority: int = 0\n    output: list"}
    lantern/scheduler/core.py: {"import first_come": "import by_priority", "in first_come(": "in by_priority("}
  append:
    lantern/scheduler/policy.py: |
      def by_priority(waiting: list[Request]) -> list[Request]:
          return sorted(waiting, key=lambda request: -request.priority)
    tests/test_scheduler.py: |
      def test_priority_goes_first():
          scheduler = Scheduler(BlockPool(1))
          scheduler.waiting = [Request("batch", [1]), Request("chat", [2], priority=1)]
          assert scheduler.step()[0].id == "chat"
  then:
    - {days_ago: 3.9, by: ingrid, assign: maya}
    - {days_ago: 1, by: ingrid, expedite: "The release is cut on Friday, and #236 depends on this."}

- number: 221
  title: "[KV cache] Move block arithmetic into its own module"
  body: No change in behaviour. It prepares for block sizes that depend on the model.
  by: dmitri
  days_ago: 6.1
  write:
    lantern/kv_cache/sizes.py: |-
      BLOCK_SIZE = 16


      def blocks_needed(tokens: int) -> int:
          return tokens // BLOCK_SIZE + 1
  replace:
    lantern/kv_cache/blocks.py:
      "BLOCK_SIZE = 16\n\n\n": ""
      "def blocks_needed(tokens: int) -> int:\n    return tokens // BLOCK_SIZE + 1\n\n\n": ""
  then:
    - {days_ago: 5, by: maya, assign: maya}
    - {days_ago: 1.6, rule: style/final-newline, answer: "Our formatter adds it when the change is merged."}

- number: 227
  title: "[API server] Stream tokens as server-sent events"
  body: "Follows the format that OpenAI's clients expect, with `[DONE]` at the end. Part of #200."
  by: lucia
  days_ago: 3.4
  write:
    lantern/api_server/streaming.py: |
      from collections.abc import Iterable, Iterator


      def as_events(pieces: Iterable[str]) -> Iterator[str]:
          for piece in pieces:
              yield f"data: {json.dumps({'text': piece})}\n\n"
          yield "data: [DONE]\n\n"
  then:
    - {days_ago: 3, by: rafael, assign: chidi}

- number: 229
  title: "[Quantization] Survive a layer of zeros"
  body: "A pruned layer gave a scale of 0, and every weight became NaN. Fixes #241."
  by: sana
  days_ago: 2.8
  replace:
    lantern/quantization/int8.py: {".max()) / 127": ".max()) / 127 or 1.0"}
  then:
    - {days_ago: 2, by: kenji, assign: kenji}

# The author has the turn.
- number: 217
  title: "[Sampling] Add top-p"
  body: Keeps the smallest set of tokens whose probability reaches `p`.
  by: felix
  days_ago: 9
  append:
    lantern/sampling.py: |
      def keep_top_p(logits: np.ndarray, p: float) -> np.ndarray:
          order = np.argsort(-logits)
          kept = order[np.cumsum(softmax(logits)[order]) <= p]
          return np.where(np.isin(np.arange(len(logits)), kept), logits, -np.inf)
  then:
    - {days_ago: 8, by: tomas, assign: tomas}
    - days_ago: 3.2
      by: tomas
      request_changes: One case empties the distribution. Please test it too.
      finding:
        at: {lantern/sampling.py: "kept = order["}
        severity: P1
        title: Nothing is kept when the best token alone is above `p`
        what: The running sum already exceeds `p` at the first token, so every logit becomes `-inf`.
        why: The softmax of that is NaN, and a confident model is the usual case.
        how: Always keep the first token.

- number: 212
  title: "[Scheduler] Raise the default batch size"
  body: Current GPUs have room for it.
  by: jonas
  days_ago: 13
  replace:
    config/default.yaml:
      "  max_batch: 32\n": "<<<<<<< HEAD\n  max_batch: 32\n=======\n  max_batch: 64\n>>>>>>> larger-batches\n"
    lantern/scheduler/core.py: {"max_batch: int = 32": "max_batch: int = 64"}
  then:
    - {days_ago: 6, by: maya, request_changes: "The rebase left conflict markers in the default configuration."}

- number: 226
  title: "[API server] Cap max_tokens"
  body: One request could hold its blocks for an hour.
  by: amara
  days_ago: 3.8
  replace:
    lantern/api_server/routes.py: {'body.get("max_tokens", 128)': 'min(body.get("max_tokens", 128), 4096)'}
  then:
    - {days_ago: 1.1, by: chidi, comment: "Should we refuse with a 400 instead? A silent cap looks like a cut reply."}

- number: 180
  title: "[Config] Read settings from the environment"
  body: Easier than mounting a file in a container.
  by: dmitri
  days_ago: 87
  write:
    lantern/environment.py: |
      import os


      def setting(name: str) -> str:
          return os.environ[f"LANTERN_{name.upper()}"]
  then:
    - {days_ago: 85, by: elena, request_changes: "A variable that is not set should fall back to the file."}

# The author has answered.
- number: 216
  title: "[KV cache] Stop allocating a spare block for exact multiples"
  body: A prompt of exactly 16 tokens took two blocks.
  by: felix
  days_ago: 9.5
  replace:
    lantern/kv_cache/blocks.py: {"tokens // BLOCK_SIZE + 1": "ceil(tokens / BLOCK_SIZE)"}
  then:
    - {days_ago: 9, by: maya, assign: maya}
    - {days_ago: 7, by: maya, request_changes: "`ceil` is never imported. Please add a test for 16 and 17 tokens."}
    - {days_ago: 2.5, reply: "Fixed with integer arithmetic, and both sizes are tested now."}
    - days_ago: 2.4
      push: Round up without floats
      replace:
        lantern/kv_cache/blocks.py: {"ceil(tokens / BLOCK_SIZE)": "(tokens + BLOCK_SIZE - 1) // BLOCK_SIZE"}
      append:
        tests/test_blocks.py: |
          def test_exact_multiples_take_no_spare_block():
              assert [blocks_needed(16), blocks_needed(17)] == [1, 2]

- number: 220
  title: "[Metrics] Print counters in a stable order"
  body: It makes two scrapes easy to compare.
  by: lucia
  days_ago: 6.8
  replace:
    lantern/metrics.py: {"in COUNTS.items()": "in sorted(COUNTS.items())"}
  then:
    - {days_ago: 4, by: tomas, comment: "Is sorting on every scrape cheap enough?"}
    - {days_ago: 1.7, reply: "There are twelve counters, and we are scraped every 15 seconds."}

- number: 218
  title: "[Sampling] Keep softmax finite for large logits"
  body: Subtracts the maximum first. Low temperatures overflowed.
  by: dmitri
  days_ago: 8.2
  replace:
    lantern/sampling.py: {"np.exp(logits)": "np.exp(logits - logits.max())"}
  then:
    - {days_ago: 5, by: ingrid, approve: "Good catch."}
    - days_ago: 0.9
      push: Treat a temperature of zero as greedy
      replace:
        lantern/sampling.py:
          "    probabilities =": "    if temperature == 0:\n        return int(logits.argmax())\n    probabilities ="

# A reviewer has approved these.
- number: 213
  title: "[Scheduler] Never run more than max_batch requests"
  body: The check let one request too many into the batch.
  by: sana
  days_ago: 12
  replace:
    lantern/scheduler/core.py: {"> self.max_batch": ">= self.max_batch"}
  append:
    tests/test_scheduler.py: |
      def test_the_batch_is_bounded():
          scheduler = Scheduler(BlockPool(8), max_batch=1)
          scheduler.waiting = [Request("a", [1]), Request("b", [2])]
          assert len(scheduler.step()) == 1
  then:
    - {days_ago: 11, by: maya, assign: maya}
    - {days_ago: 4.5, by: maya, ready: "The new test fails on main and passes here."}

- number: 222
  title: "[API server] Accept an API key"
  body: Off unless a key is configured.
  by: felix
  days_ago: 5.9
  write:
    lantern/api_server/keys.py: |-
      import hmac


      def is_authorised(header: str, key: str) -> bool:
          return not key or hmac.compare_digest(header.encode(), f"Bearer {key}".encode())
  then:
    - {days_ago: 2.1, by: chidi, ready: "The comparison takes constant time. Rafael should see the naming."}
    - {days_ago: 2, by: chidi, assign: rafael}

- number: 224
  title: "[Docs] Explain where models are kept"
  body: Describes the layout inside our container image.
  by: amara
  days_ago: 4.9
  append:
    docs/quickstart.md: |
      In the container image, mount your models at `/home/lantern-svc/models/`.
  then:
    - {days_ago: 1.3, by: elena, rule: docs/private-path, dismiss: "That is the image's service account, not a person."}
    - {days_ago: 1.2, by: elena, ready: "I followed the steps in a fresh container."}

- number: 230
  title: "[Tokenizer] Leave the end token out of decoded text"
  body: It is not a byte, so decoding a finished reply raised `ValueError`.
  by: jonas
  days_ago: 2.5
  replace:
    lantern/tokenizer.py: {"bytes(tokens)": "bytes(token for token in tokens if token != self.END)"}
  then:
    - {days_ago: 0.3, by: wen, approve: "Reproduced it, and this fixes it."}

# A committer has approved these.
- number: 215
  title: "[KV cache] Allow releasing a request twice"
  body: "A cancelled request is released by both the scheduler and the API server. Fixes #240."
  by: lucia
  days_ago: 10
  replace:
    lantern/kv_cache/blocks.py: {"self.held.pop(owner)": "self.held.pop(owner, [])"}
  then:
    - {days_ago: 6, by: maya, ready: "Small and safe."}
    - {days_ago: 0.6, by: ingrid, approve: ""}
    - {days_ago: 0.15, rebase: true}

- number: 211
  title: "[Docs] Fix a spelling mistake in the quickstart"
  body: One word.
  by: dmitri
  days_ago: 14
  replace:
    docs/quickstart.md: {recieved: received}
  then:
    - {days_ago: 1.5, by: rafael, approve: "Thanks."}

# Not up for review.
- number: 235
  title: "[WIP] Speculative decoding with a draft model"
  body: Early work. Acceptance is still greedy.
  by: felix
  days_ago: 0.1
  write:
    lantern/speculative.py: |
      from lantern.drafting import DraftModel


      def accepted(draft: DraftModel, verified: list[int]) -> list[int]:
          pairs = zip(draft.propose(len(verified)), verified)
          return [token for token, truth in pairs if token == truth]

- number: 209
  title: "[Kernels][WIP] Fused attention for long prompts"
  body: Sharing the sketch early.
  by: kenji
  days_ago: 18
  write:
    lantern/kernels/attention.cu: |
      __global__ void scale_scores(float* scores, int count, float factor) {
        int index = blockIdx.x * blockDim.x + threadIdx.x;
        if (index < count) scores[index] *= factor;
      }

- number: 236
  title: "[API server] Accept a priority in completions"
  body: "Depends on #225."
  by: felix
  days_ago: 0.05
  replace:
    lantern/api_server/routes.py: {'128))': '128), priority=body.get("priority", 0))'}

- number: 207
  title: "[Scheduler] Use shortest-first by default"
  body: Closed, because long prompts could starve.
  by: jonas
  days_ago: 21
  closed: true
  replace:
    lantern/scheduler/core.py: {"import first_come": "import shortest_first", "in first_come(": "in shortest_first("}
