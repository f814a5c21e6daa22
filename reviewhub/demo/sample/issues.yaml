- number: 200
  title: "[Roadmap] Serving chat traffic"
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
