"""Issue texts in the shape of vLLM's bug report form."""

ENVIRONMENT = """Collecting environment information...
PyTorch version: 2.7.0+cu126
Is debug build: False
OS: Ubuntu 22.04.5 LTS (x86_64)
GPU models and configuration: NVIDIA H100 80GB HBM3
Flags: fpu vme pse tsc msr pae mce apic sep mtrr pge mca cmov pat clflush mmx fxsr avx512f
Vulnerability Spectre v2: Mitigation; Enhanced IBRS, IBPB conditional, RSB filling
[pip3] transformers==4.52.4
"""


def report(description, environment=ENVIRONMENT):
    return f"""### Your current environment

<details>
<summary>The output of <code>python collect_env.py</code></summary>

```text
{environment}
```

</details>

### 🐛 Describe the bug

{description}

### Before submitting a new issue...

- [x] Make sure you already searched for relevant issues, and asked the chatbot.
"""


def traceback(error, *sites, root="/usr/lib/python3.12/site-packages", prefix="", line=10):
    """`sites` are `path:function`, outermost first."""
    lines = ["Traceback (most recent call last):"]
    for path, function in (site.split(":") for site in sites):
        lines += [f'  File "{root}/{path}", line {line}, in {function}', "    raise RuntimeError(message)"]
    return "\n".join(["```", *(prefix + each for each in (*lines, error)), "```", ""])
