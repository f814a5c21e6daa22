# semgrep.sarif is the output of: semgrep scan --sarif --config rules.yml src
rules:
  - id: unbounded-copy
    languages: [c]
    severity: ERROR
    message: strcpy does not check the size of $TO. Use a copy that takes a length.
    metadata: {security-severity: "8.1"}
    pattern: strcpy($TO, $FROM)
  - id: unchecked-cuda-call
    languages: [generic]
    severity: WARNING
    message: The result of this CUDA call is not checked.
    paths: {include: ["*.cu", "*.cuh", "*.cpp"]}
    pattern-regex: (?m)^\s*cuda[A-Z]\w+\(
  - id: unwrap
    languages: [rust]
    severity: INFO
    message: This panics if the value is missing.
    pattern: $X.unwrap()
