# This reached main after the pull requests were opened, and conflicts with some of them.
title: Add min-p sampling, and name the tokenizer's encoding
by: noor
days_ago: 0.25
replace:
  lantern/tokenizer.py: {"bytes(tokens).decode()": 'bytes(tokens).decode("utf-8")'}
append:
  lantern/sampling.py: |
    def keep_min_p(logits: np.ndarray, p: float) -> np.ndarray:
        return np.where(logits >= logits.max() + np.log(p), logits, -np.inf)
