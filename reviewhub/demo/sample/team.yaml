# What Lantern's people have set for themselves, and a nomination that waits for a second committer.
profiles:
  ingrid: {organisation: Harbour Labs}
  rafael: {organisation: Tern Computing}
  maya: {organisation: Harbour Labs}
  kenji: {capacity: 3}
days_away: {noor: 9}

rule_of_thumb: {merged: 1, reviewed: 2, reviewed_alone: 4}

# By the number of a merged pull request. A bare "LGTM" does not count.
reviews:
  196:
    sana: The scale is zero for a layer of zeros, so this divides by zero.
    dmitri: One scale for the whole layer loses the small channels.
  198:
    sana: The example starts the server before it has a model to load.
    dmitri: The port here differs from the one in the default profile.
    lucia: LGTM, thanks!
  199:
    sana: LGTM
    dmitri: Pin the runner's image, or a new one can break every branch at once.

nomination:
  by: rafael
  handle: sana
  case:
    reviews: Found the division by zero in int8 quantization before anyone ran it.
    judgment: Keeps changes small, and says when a cheaper fix will do.
    communication: Explains each request, and answers within a day.
    standards: Every one of their changes comes with its tests.
