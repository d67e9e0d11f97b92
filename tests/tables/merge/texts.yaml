# One file that both sides changed. `Case` in src/merge/tests/cases.rs explains the keys.

edits to far and to neighbouring lines are both kept:
  - base: "a: 1\nb: 1\nc: 1\n"
    user: "a: 2\nb: 1\nc: 1\n"
    rendered: "a: 1\nb: 1\nc: 3\n"
    merged: "a: 2\nb: 1\nc: 3\n"
  - base: "a: 1\nb: 1\nc: 1\n"
    user: "a: 2\nb: 1\nc: 1\n"
    rendered: "a: 1\nb: 3\nc: 1\n"
    merged: "a: 2\nb: 3\nc: 1\n"
  - path: README.md
    base: "a: 1\nb: 1\nc: 1\n"
    user: "a: 2\nb: 1\nc: 1\n"
    rendered: "a: 1\nb: 3\nc: 1\n"
    merged: "a: 2\nb: 3\nc: 1\n"

keys added at one place are both kept with their comments:
  - base: "m:\n  a: 1\n"
    user: "m:\n  a: 1\n  # mine\n  u: 1\n"
    rendered: "m:\n  a: 1\n  # why\n  r: 1 # so\n"
    merged: "m:\n  a: 1\n  # why\n  r: 1 # so\n  # mine\n  u: 1\n"

a key added in two places is there once or a conflict:
  - base: "a: 1\nb: 1\nc: 1\n"
    user: "k: 1\na: 1\nb: 1\nc: 1\n"
    rendered: "a: 1\nb: 1\nc: 1\nk: 1\n"
  - base: "a: 1\nb: 1\nc: 1\n"
    user: "k: 1\na: 1\nb: 1\nc: 1\n"
    rendered: "a: 1\nb: 1\nc: 1\nk: 2\n"
    conflicts: [{key: k, reason: both-added}]

a pin that the render leaves stays raised:
  - base: "v: 1.3.0\na: 1\n"
    user: "v: 1.5.0\na: 1\n"
    rendered: "v: 1.3.0\na: 2\n"
    merged: "v: 1.5.0\na: 2\n"

changes arrive in the user's format:
  - base: "m:\n  a: x\n  l:\n    - p\n"
    user: "m:\n    a: 'x'\n    l:\n    - p\n"
    rendered: "m:\n  a: z\n  l:\n    - p\n    - q\nn1:\n  o:\n    - r\n"
    merged: "m:\n    a: 'z'\n    l:\n    - p\n    - q\nn1:\n    o:\n    - r\n"
  - base: "m:\n  a: x\n  l:\n    - p\n"
    user: "m: {l: [p], a: x}\n"
    rendered: "m:\n  a: z\n  l:\n    - p\n    - q\nn1:\n  o:\n    - r\n"
    merged: "m: {l: [p, q], a: z}\nn1:\n  o:\n    - r\n"

a clean line merge that means something else is not taken:
  - base: "s:\n  a: 1\nz: 1\n"
    user: "s:\n  a: 1\nu:\n  b: 1\nz: 1\n"
    rendered: "s:\n  a: 1\n  r: 1\nz: 1\n"
    merged: "s:\n  a: 1\n  r: 1\nu:\n  b: 1\nz: 1\n"
  - base: "- a\n- b\n"
    user: "- k\n- a\n- b\n"
    rendered: "- a\n- b\n- k\n"

line endings and a byte order mark are kept:
  - base: "a: 1\nb: 1\n"
    user: "\uFEFFa: 1\r\nb: 1\r\n"
    rendered: "a: 1\nb: 2\nc: 3\n"
    merged: "\uFEFFa: 1\r\nb: 2\r\nc: 3\r\n"
  - base: "a: 1\nb: 1\n"
    user: "a: 5\r\nb: 1"
    rendered: "a: 1\nb: 2\nc: 3\n"
    merged: "a: 5\r\nb: 2\r\nc: 3"
  - base: "a: 1\r\n"
    user: "a: 1\r\n"
    rendered: "a: 2\n"
    merged: "a: 2\r\n"

list items added by both are both kept and the user's come last:
  - base: "o: [A=1]\n"
    user: "o: [A=1, U=1]\n"
    rendered: "o: [A=2, R=1]\n"
    merged: "o: [A=2, R=1, U=1]\n"
  - base: "- path: a\n"
    user: "- path: a\n- path: u\n"
    rendered: "- path: a\n- path: r\n"
    merged: "- path: a\n- path: r\n- path: u\n"
  - base: "a: [--v]\n"
    user: "a: [--v, --u, 1]\n"
    rendered: "a: [--v, --r, 1]\n"
    merged: "a: [--v, --r, 1, --u, 1]\n"

an edited item of one line keeps its place among those that the render adds:
  - base: "- uses: checkout\n- run: install the tool at v1\n- run: check\n"
    user: "- uses: checkout\n- run: install the tool at v2\n- run: check\n"
    rendered: "- uses: checkout\n- run: install the tool at v1\n- run: plan\n- run: check\n"
    merged: "- uses: checkout\n- run: install the tool at v2\n- run: plan\n- run: check\n"

list items are followed through reordering and renaming:
  - base: "- {name: a, v: 1, w: 1}\n- {name: b, v: 1, w: 2}\n"
    user: "- {name: b, v: 1, w: 2}\n- {name: a, v: 1, w: 1}\n"
    rendered: "- {name: a, v: 2, w: 1}\n- {name: b, v: 1, w: 2}\n"
    merged: "- {name: b, v: 1, w: 2}\n- {name: a, v: 2, w: 1}\n"
  - base: "- {name: a, v: 1, w: 1}\n- {name: b, v: 1, w: 2}\n"
    user: "- {name: a, v: 2, w: 1}\n- {name: b, v: 1, w: 2}\n"
    rendered: "- {name: b, v: 1, w: 2}\n- {name: a, v: 1, w: 1}\n"
    merged: "- {name: b, v: 1, w: 2}\n- {name: a, v: 2, w: 1}\n"
  - base: "- {name: a, v: 1, w: 1}\n- {name: b, v: 1, w: 2}\n"
    user: "- {name: z, v: 1, w: 1}\n- {name: b, v: 1, w: 2}\n"
    rendered: "- {name: a, v: 2, w: 1}\n- {name: b, v: 1, w: 2}\n"
    merged: "- {name: z, v: 2, w: 1}\n- {name: b, v: 1, w: 2}\n"

Renovate rules merge around comments:
  - path: renovate.json
    base: "{\n  \"packageRules\": [\n    {\"description\": \"a\"}\n  ]\n}\n"
    user: |
      {
        "packageRules": [
          {"description": "a"},
          // ours
          {"description": "u"} // really
        ]
      }
    rendered: |
      {
        "packageRules": [
          {"description": "a"},
          {
            "description": "r",
            "matchManagers": ["helm"]
          }
        ]
      }
    merged: |
      {
        "packageRules": [
          {"description": "a"},
          {
            "description": "r",
            "matchManagers": ["helm"]
          },
          // ours
          {"description": "u"} // really
        ]
      }

comments of both sides survive:
  - base: "a: 1\n"
    user: "a: 1 # mine\n"
    rendered: "a: 2\n"
    merged: "a: 2 # mine\n"
  - base: "a: 1\nb: 1\n"
    user: "a: 1\nb: 1 # mine\n"
    rendered: "a: 1\n"
    merged: "a: 1\n# mine\n"
  - base: "# one\nm:\n  # old\n  a: 1\n"
    user: "# one\nm:\n    # old\n    a: 5\n"
    rendered: "# two\nm:\n  # new\n  a: 1\n"
    merged: "# two\nm:\n    # new\n    a: 5\n"

block scalars merge by line and YAML in them by key:
  - base: "s: |\n  if a\n  then b\n"
    user: "s: |\n    if u\n    then b\n"
    rendered: "s: |\n  if a\n  then r\n"
    merged: "s: |\n    if u\n    then r\n"
  - base: "s: |\n  - a\n"
    user: "s: |\n  - a\n  - u\n"
    rendered: "s: |\n  - a\n  - r\n"
    merged: "s: |\n  - a\n  - r\n  - u\n"
  - base: "s: >\n  a\n  b\n"
    user: "s: >\n  u\n  b\n"
    rendered: "s: >\n  a\n  r\n"
    merged: "s: >\n  u\n  r\n"
  - base: "s: |\n  a\n  b\n"
    user: "s: |\n  a\n  u\n"
    rendered: "s: |\n  a\n  r\n"
    conflicts: [{key: "s (line 2)", reason: both-changed}]
  - base: "s: |\n  - a\n"
    user: "s: |\n  # - a\n"
    rendered: "s: |\n  - r\n"
    conflicts: [{key: s, reason: both-changed}]
  - base: "s: |\n  a\n  b\n"
    user: "s: \"a\\r\\nb\\r\\n\"\n"
    rendered: "s: |\n  a\n  r\n"
    conflicts: [{key: s, reason: both-changed}]

documents match by kind and name:
  - base: "kind: K\nmetadata: {name: a}\nv: 1\n---\nkind: K\nmetadata: {name: b}\nv: 1\n"
    user: |
      kind: K
      metadata: {name: c}
      v: 1
      ---
      kind: K
      metadata: {name: b}
      v: 5
      ---
      kind: K
      metadata: {name: a}
      v: 1
    rendered: |
      kind: K
      metadata: {name: b}
      v: 1
      ---
      kind: K
      metadata: {name: c}
      v: 1
      ---
      kind: K
      metadata: {name: d}
      v: 1
    merged: |
      kind: K
      metadata: {name: c}
      v: 1
      ---
      kind: K
      metadata: {name: d}
      v: 1
      ---
      kind: K
      metadata: {name: b}
      v: 5
  - base: "kind: K\nmetadata: {name: a}\nv: 1\n---\nkind: K\nmetadata: {name: b}\nv: 1\n"
    user: "kind: K\nmetadata: {name: a}\nv: 1\n---\nkind: K\nmetadata: {name: b}\nv: 2\n"
    rendered: "kind: K\nmetadata: {name: a}\nv: 1\n---\nkind: K\nmetadata: {name: b}\nv: 3\n"
    conflicts: [{key: "K b: v", reason: both-changed}]

rules added at the end are both kept but prose conflicts:
  - path: .gitignore
    base: "a\n"
    user: "a\nu\n"
    rendered: "a\nr\n"
    merged: "a\nr\nu\n"
  - path: README.md
    base: "a\n"
    user: "a\nu\n"
    rendered: "a\nr\n"
    conflicts: [{key: "line 2", reason: both-added}]

Helm templates merge by line:
  - base: "a: {{ .a }}\nb: 1\n"
    user: "a: {{ .u }}\nb: 1\n"
    rendered: "a: {{ .a }}\nb: {{ .r }}\n"
    merged: "a: {{ .u }}\nb: {{ .r }}\n"

a file of comments takes the user's values and the render's words:
  - base: "# one\n"
    user: "# one\nu: 1\n"
    rendered: "# two\n"
    merged: "# two\nu: 1\n"
  - base: "# one\n"
    user: "# one\nu: 1\n"
    rendered: "# two\nr: 1\n"
    merged: "# two\nr: 1\nu: 1\n"
  - base: "# one\nr: 1\n"
    user: "# one\nr: 1\nu: 1\n"
    rendered: "# two\n"
    merged: "# two\nu: 1\n"
  - base: "# one\n{}\n"
    user: "# one\nu: 1\n"
    rendered: "# two\nr: 1\n"
    merged: "# two\nr: 1\nu: 1\n"

disagreements are conflicts:
  - base: "o: [P=1]\n"
    user: "o: [P=2]\n"
    rendered: "o: [P=3]\n"
    conflicts: [{key: "o[P]", reason: both-changed}]
  - base: "o: [a]\n"
    user: "o: [b]\n"
    rendered: "o: [c]\n"
    conflicts: [{key: "o[0]", reason: both-changed}]
  - base: "a: 1\nb: 1\n"
    user: "a: 1\n"
    rendered: "a: 1\nb: 2\n"
    conflicts: [{key: b, reason: deleted-but-changed}]
  - base: "a: 1\nb: {c: 1}\n"
    user: "a: 1\nb: {c: 1, u: 1}\n"
    rendered: "a: 1\n"
    conflicts: [{key: b, reason: edited-but-dropped}]

each decision settles the conflict and keeps the clean changes:
  - base: "m:\n  a: 1\n  b: 1\n  c: 1\n"
    user: "m:\n  a: 2\n  b: 2\n  c: 1\n"
    rendered: "m:\n  a: 1\n  b: 3\n  c: 3\n"
    decision: Mine
    merged: "m:\n  a: 2\n  b: 2\n  c: 3\n"
    asked: [{file: a.yaml, key: m.b, reason: both-changed, base: "1", mine: "2", new: "3"}]
  - base: "m:\n  a: 1\n  b: 1\n  c: 1\n"
    user: "m:\n  a: 2\n  b: 2\n  c: 1\n"
    rendered: "m:\n  a: 1\n  b: 3\n  c: 3\n"
    decision: New
    merged: "m:\n  a: 2\n  b: 3\n  c: 3\n"
    asked: [{file: a.yaml, key: m.b, reason: both-changed, base: "1", mine: "2", new: "3"}]
  - base: "m:\n  a: 1\n  b: 1\n  c: 1\n"
    user: "m:\n  a: 2\n  b: 2\n  c: 1\n"
    rendered: "m:\n  a: 1\n  b: 3\n  c: 3\n"
    decision: Markers
    merged: "m:\n  a: 2\n<<<<<<< mine\n  b: 2\n=======\n  b: 3\n>>>>>>> new\n  c: 3\n"
    asked: [{file: a.yaml, key: m.b, reason: both-changed, base: "1", mine: "2", new: "3"}]
    conflicts: [{key: m.b, reason: both-changed}]

a change to an anchor needs a decision:
  - base: "a: {k: 1}\nb: {k: 1}\n"
    user: "a: &x {k: 1}\nb: *x\n"
    rendered: "a: {k: 2}\nb: {k: 1}\n"
    conflicts: [{key: a.k, reason: entangled}]
  - base: "a: {k: 1}\nb: {k: 1}\n"
    user: "a: &x {k: 1}\nb: *x\n"
    rendered: "a: {k: 2}\nb: {k: 1}\n"
    decision: New
    merged: "a: &x {k: 2}\nb:\n  k: 1\n"

a forced change keeps the user's comments:
  - base: "a: {k: 1}\nb: {k: 1}\n"
    user: "# top\na: &x {k: 1} # why\nb:\n  <<: *x\n  u: 1 # mine\n"
    rendered: "a: {k: 2}\nb: {k: 1}\n"
    decision: New
    merged: "# top\na: &x {k: 2} # why\n# mine\nb:\n  u: 1\n  k: 1\n"
  - base: "a: {k: 1}\nb: {k: 1}\n"
    user: "# top\na: &x {k: 1} # why\nb:\n  <<: *x\n  u: 1 # mine\n"
    rendered: "a: {k: 1}\nb: {}\n"
    decision: New
    merged: "# top\na: &x {k: 1} # why\n# mine\nb:\n  u: 1\n"
  - base: "a: {k: 1}\nb: {k: 1}\n"
    user: "a: {k: &x 1} # why\nb: {k: 1}\n*x : u\n"
    rendered: "a: {k: 2}\nb: {k: 1}\n"
    decision: New
    merged: "# why\na:\n  k: 2\nb:\n  k: 1\n\"1\": u\n"

no decision waves markers or broken YAML through:
  - base: "a: 3\n"
    user: "<<<<<<< HEAD\na: 2\n=======\na: 3\n>>>>>>> topic\n"
    rendered: "a: 3\n"
    decision: New
    conflicts: [{key: "line 1", reason: has-markers}]
  - base: "a: 1\n"
    user: "a: [1\n"
    rendered: "a: 2\n"
    decision: New
    conflicts: [{reason: invalid}]
  - base: "a: 1\n"
    user: "a: 1\nb: 1\nb: 2\n"
    rendered: "a: 2\n"
    decision: New
    conflicts: [{reason: invalid}]

conflicts show no secret:
  - base: "kind: Secret\nstringData:\n  password: a\n"
    user: "kind: Secret\nstringData:\n  password: hunter2\n"
    rendered: "kind: Secret\nstringData:\n  password: c\n"
    decision: Mine
    asked:
      - file: a.yaml
        key: stringData.password
        reason: both-changed
        base: &hidden "(not shown: the file contains a Secret)"
        mine: *hidden
        new: *hidden
  - base: "kind: Secret\nstringData:\n  metadata.xml: a\n"
    user: "kind: Secret\nstringData:\n  metadata.xml: hunter2\n"
    rendered: "kind: Secret\nstringData:\n  metadata.xml: c\n"
    decision: Mine
    asked:
      - file: a.yaml
        key: stringData.metadata.xml
        reason: both-changed
        base: *hidden
        mine: *hidden
        new: *hidden
  - base: "url: https://me:hunter2@a/x\n"
    user: "url: https://me:hunter2@b/x\n"
    rendered: "url: https://me:hunter2@c/x\n"
    decision: Mine
    asked:
      - file: a.yaml
        key: url
        reason: both-changed
        base: "https://me:*******@a/x"
        mine: "https://me:*******@b/x"
        new: "https://me:*******@c/x"

a key that a merge key brings is overridden:
  - base: "a: {k: 1}\nb: {k: 1}\n"
    user: "a: &x {k: 1}\nb:\n  <<: *x\n"
    rendered: "a: {k: 1}\nb: {k: 2}\n"
    merged: "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n"

an edited list value is not taken for a new one:
  - base: "- https://example.com/argo-cd/v3/install.yaml\n"
    user: "- https://example.com/argo-cd/v3/ha/install.yaml\n- own.yaml\n"
    rendered: "- https://example.com/argo-cd/v4/install.yaml\n"
    conflicts: [{key: "[0]", reason: both-changed}]
  - base: "f: [a.io]\n"
    user: "f: []\n"
    rendered: "f: [a.io/background]\n"
    conflicts: [{key: "f[0]", reason: deleted-but-changed}]
  - base: "[x-a.yaml]\n"
    user: "[x-a.yaml, x-b.yaml]\n"
    rendered: "[x-b.yaml]\n"
    merged: "[x-b.yaml]\n"

a new comment stays out of a file that the user made JSON:
  - base: "a: 1\n"
    user: "{\"a\": 1} // mine\n"
    rendered: "# why\na: 2\n"
    merged: "{\"a\": 2} // mine\n"
