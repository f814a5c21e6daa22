# The default branch of Lantern, a made-up inference server. An entry with a number is a merged pull request.
- title: Start the project
  by: ingrid
  days_ago: 200
  write:
    README.md: |
      # Lantern

      A small server for text generation. It is made up, as sample data for ReviewHub.

      Start with docs/quickstart.md.
    pyproject.toml: |
      [project]
      name = "lantern"
      version = "0.4.0"
      requires-python = ">=3.11"
      dependencies = [
          "numpy>=1.26",
      ]
    .github/CODEOWNERS: |
      /lantern/scheduler/  @ingrid
      /lantern/kv_cache/   @ingrid @maya
      /lantern/api_server/ @rafael
      /docs/               @elena
    lantern/__init__.py: ""
    lantern/request.py: |
      from dataclasses import dataclass, field


      @dataclass
      class Request:
          id: str
          prompt: list[int]
          max_tokens: int = 128
          output: list[int] = field(default_factory=list)

          @property
          def length(self) -> int:
              return len(self.prompt) + len(self.output)

- title: Add the block pool
  by: maya
  read_by: [ingrid]
  days_ago: 170
  write:
    lantern/kv_cache/__init__.py: ""
    lantern/kv_cache/blocks.py: |
      BLOCK_SIZE = 16


      class OutOfBlocks(Exception):
          pass


      def blocks_needed(tokens: int) -> int:
          return tokens // BLOCK_SIZE + 1


      class BlockPool:
          def __init__(self, size: int) -> None:
              self.free = list(range(size))
              self.held: dict[str, list[int]] = {}

          def allocate(self, owner: str, count: int) -> list[int]:
              if count > len(self.free):
                  raise OutOfBlocks(owner)
              taken = [self.free.pop() for _ in range(count)]
              self.held.setdefault(owner, []).extend(taken)
              return taken

          def release(self, owner: str) -> None:
              self.free.extend(self.held.pop(owner))
    tests/test_blocks.py: |
      from lantern.kv_cache.blocks import BlockPool, blocks_needed


      def test_released_blocks_are_reused():
          pool = BlockPool(2)
          pool.allocate("a", 2)
          pool.release("a")
          assert len(pool.allocate("b", 2)) == 2

- title: Schedule requests in batches
  by: ingrid
  read_by: [maya]
  days_ago: 150
  write:
    lantern/scheduler/__init__.py: ""
    lantern/scheduler/policy.py: |
      from lantern.request import Request


      def first_come(waiting: list[Request]) -> list[Request]:
          return list(waiting)


      def shortest_first(waiting: list[Request]) -> list[Request]:
          return sorted(waiting, key=lambda request: request.length)
    lantern/scheduler/core.py: |
      from lantern.kv_cache.blocks import BlockPool, OutOfBlocks, blocks_needed
      from lantern.request import Request
      from lantern.scheduler.policy import first_come


      class Scheduler:
          def __init__(self, pool: BlockPool, max_batch: int = 32) -> None:
              self.pool = pool
              self.max_batch = max_batch
              self.waiting: list[Request] = []
              self.running: list[Request] = []

          def step(self) -> list[Request]:
              for request in first_come(self.waiting):
                  if len(self.running) > self.max_batch:
                      break
                  try:
                      self.pool.allocate(request.id, blocks_needed(request.length))
                  except OutOfBlocks:
                      break
                  self.waiting.remove(request)
                  self.running.append(request)
              return self.running

          def finish(self, request: Request) -> None:
              self.running.remove(request)
              self.pool.release(request.id)
    tests/test_scheduler.py: |
      from lantern.kv_cache.blocks import BlockPool
      from lantern.request import Request
      from lantern.scheduler.core import Scheduler


      def test_a_request_waits_for_blocks():
          scheduler = Scheduler(BlockPool(1))
          scheduler.waiting = [Request("a", [1]), Request("b", [2])]
          assert [request.id for request in scheduler.step()] == ["a"]

- title: Add a byte-level tokenizer
  by: noor
  read_by: [wen]
  days_ago: 130
  write:
    lantern/tokenizer.py: |
      class Tokenizer:
          END = 256

          def encode(self, text: str) -> list[int]:
              return list(text.encode())

          def decode(self, tokens: list[int]) -> str:
              return bytes(tokens).decode()
    tests/test_tokenizer.py: |
      from lantern.tokenizer import Tokenizer


      def test_round_trip():
          assert Tokenizer().decode(Tokenizer().encode("lantern")) == "lantern"

- title: Sample with temperature and top-k
  by: tomas
  read_by: [noor]
  days_ago: 110
  write:
    lantern/sampling.py: |
      import numpy as np


      def softmax(logits: np.ndarray) -> np.ndarray:
          weights = np.exp(logits)
          return weights / weights.sum()


      def keep_top_k(logits: np.ndarray, k: int) -> np.ndarray:
          threshold = np.sort(logits)[-k]
          return np.where(logits >= threshold, logits, -np.inf)


      def sample(logits: np.ndarray, temperature: float, rng: np.random.Generator) -> int:
          probabilities = softmax(logits / temperature)
          return int(rng.choice(len(logits), p=probabilities))
    tests/test_sampling.py: |
      import numpy as np

      from lantern import sampling


      def test_top_k_keeps_the_largest():
          assert np.isfinite(sampling.keep_top_k(np.array([1.0, 3.0, 2.0]), 2)).sum() == 2

- title: Count tokens and requests
  by: chidi
  read_by: [tomas]
  days_ago: 90
  write:
    lantern/metrics.py: |
      from collections import Counter

      COUNTS: Counter[str] = Counter()


      def record(name: str, amount: int = 1) -> None:
          COUNTS[name] += amount


      def render() -> str:
          return "".join(f"lantern_{name} {count}\n" for name, count in COUNTS.items())

- title: Serve completions over HTTP
  by: rafael
  read_by: [chidi]
  days_ago: 75
  write:
    lantern/api_server/__init__.py: ""
    lantern/api_server/errors.py: |
      class BadRequest(Exception):
          status = 400
    lantern/api_server/routes.py: |
      import uuid

      from lantern.api_server.errors import BadRequest
      from lantern.metrics import record
      from lantern.request import Request
      from lantern.tokenizer import Tokenizer


      def parse_completion(body: dict, tokenizer: Tokenizer) -> Request:
          if "prompt" not in body:
              raise BadRequest("prompt is required")
          record("requests")
          prompt = tokenizer.encode(body["prompt"])
          return Request(uuid.uuid4().hex, prompt, body.get("max_tokens", 128))


      def health() -> dict:
          return {"status": "ok"}
    tests/test_routes.py: |
      import pytest

      from lantern.api_server.errors import BadRequest
      from lantern.api_server.routes import parse_completion
      from lantern.tokenizer import Tokenizer


      def test_a_prompt_is_required():
          with pytest.raises(BadRequest):
              parse_completion({}, Tokenizer())

- title: Quantize weights to int8
  number: 196
  by: kenji
  read_by: [ingrid, oskar]
  days_ago: 48
  write:
    lantern/quantization/__init__.py: ""
    lantern/quantization/int8.py: |
      import numpy as np


      def quantize(weights: np.ndarray) -> tuple[np.ndarray, float]:
          scale = float(np.abs(weights).max()) / 127
          return np.round(weights / scale).astype(np.int8), scale


      def dequantize(values: np.ndarray, scale: float) -> np.ndarray:
          return values.astype(np.float32) * scale
    tests/test_int8.py: |
      import numpy as np

      from lantern.quantization.int8 import dequantize, quantize


      def test_round_trip_is_close():
          weights = np.array([-1.0, 0.25, 1.0])
          assert np.allclose(dequantize(*quantize(weights)), weights, atol=0.01)

- title: "[Docs] Write a quickstart"
  number: 198
  by: elena
  read_by: [rafael]
  days_ago: 40
  write:
    docs/quickstart.md: |
      # Quickstart

      Install Lantern, then point it at a model:

          lantern serve /path/to/model --port 9000

      Send a prompt to `/v1/completions`. The reply is recieved as JSON.
    config/default.yaml: |
      scheduler:
        max_batch: 32
      kv_cache:
        blocks: 4096

- title: "[CI] Run the tests on every push"
  number: 199
  by: elena
  read_by: [rafael, wen]
  days_ago: 34
  write:
    ci/pipeline.yaml: |
      python: ["3.11"]
      steps:
        - pip install -e .
        - pytest

- title: "[Scheduler] Report how many requests wait"
  number: 201
  by: sana
  read_by: [maya]
  days_ago: 27
  replace:
    lantern/scheduler/core.py:
      "    def finish(": "    def backlog(self) -> int:\n        return len(self.waiting)\n\n    def finish("
