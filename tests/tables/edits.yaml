# Edits to YAML and JSON text. `Case` in src/yaml/edit/tests.rs explains the keys.

setting changes nothing else:
  - {before: "a: 1  # why\nb: 2\n", at: a, set: "1.10", after: "a: 1.10  # why\nb: 2\n"}
  - {before: "a: 'x'\nb: \"y\"\n", at: a, set: "it's", after: "a: 'it''s'\nb: \"y\"\n"}
  - before: "dev: {} # d\nz: 1\n"
    at: dev.protect
    set: "true"
    after: "dev: # d\n  protect: true\nz: 1\n"
  - before: "dev:\n# z\nz: 1\n"
    at: dev.a.b
    set: "[x, y]"
    after: "dev:\n  a:\n    b: [x, y]\n# z\nz: 1\n"
  - before: "a:\n    b: 1\n\nz: 1\n"
    at: a.c
    set: "d:\n  - 1"
    after: "a:\n    b: 1\n    c:\n        d:\n            - 1\n\nz: 1\n"
  - before: "a:\n- x\n"
    at: b
    set: "# why\nc: # so\n  - 1"
    after: "a:\n- x\nb:\n  # why\n  c: # so\n  - 1\n"
  - {before: "a: {b: 1}\n", at: a.c.d, set: "x, y", after: "a: {b: 1, c: {d: \"x, y\"}}\n"}
  - {before: "a: {b: }\n", at: a.c, set: "1", after: "a: {b: , c: 1 }\n"}
  - {before: "a: |\n  x\n\nb: 1\n", at: a, set: "z", after: "a: z\n\nb: 1\n"}
  - {before: "a: 1 # c\n", at: a, set: "|\n  x\n   y", after: "a: | # c\n  x\n   y\n"}
  - {before: "a:\n- b: 1\n  c: 2\n", at: a.0, set: "d: 3", after: "a:\n- d: 3\n"}
  - {before: "\uFEFFa: 1\r\nb: 2", at: c, set: "3", after: "\uFEFFa: 1\r\nb: 2\r\nc: 3"}
  - {before: "a: 1\r\nb: 2\nc: 3\r\n", at: d, set: "4", after: "a: 1\r\nb: 2\nc: 3\r\nd: 4\r\n"}
  - {before: "{} # c\n", at: a, set: "|\n  x", after: "# c\na: |\n  x\n"}
  - {before: "// c\n{}\n", at: a, set: "x", after: "// c\n{\n  \"a\": \"x\"\n}\n"}
  - {before: "# nothing yet\n", at: a.b, set: "1", after: "# nothing yet\na:\n  b: 1\n"}
  - {before: "a: &x {b: 1}\nc: *x\n", at: c.b, set: "2", after: "a: &x {b: 1}\nc:\n  b: 2\n"}
  - before: "a: &x {b: 1}\nc:\n  <<: *x\n"
    at: c.b
    set: "2"
    after: "a: &x {b: 1}\nc:\n  <<: *x\n  b: 2\n"
  - before: "{\n\t\"a\": 1 // c\n}\n"
    at: b.c
    set: "x"
    after: "{\n\t\"a\": 1, // c\n\t\"b\": {\n\t\t\"c\": \"x\"\n\t}\n}\n"

only the named document changes:
  - before: "a: 1\n---\na: 1\n---\na: 1\n"
    document: 1
    at: b
    set: "2"
    after: "a: 1\n---\na: 1\nb: 2\n---\na: 1\n"

removing takes own comments and leaves the neighbours:
  - {before: "a: 1\n# b\nb: 2 # b\n# c\nc: 3\n", at: b, after: "a: 1\n# c\nc: 3\n"}
  - {before: "[\n  1,\n  2\n,]\n", at: "1", after: "[\n  1,\n]\n"}
  - {before: "# header\na: 1\nb: 2\n", at: a, after: "# header\nb: 2\n"}
  - {before: "a: 1\n\nb:\n  c: 1\n  # d: 2\n\ne: 3\n", at: b, after: "a: 1\n\ne: 3\n"}
  - {before: "a: # why\n  b: 1\nc: 2\n", at: a.b, after: "a: {} # why\nc: 2\n"}
  - {before: "a:\n- x\nc: 2\n", at: a.0, after: "a: []\nc: 2\n"}
  - {before: "- a: 1\n  b: 2\n", at: 0.a, after: "- b: 2\n"}
  - {before: "a: [x, y, z]\n", at: a.1, after: "a: [x, z]\n"}
  - {before: "a: [ x, y ]\n", at: a.1, after: "a: [ x ]\n"}
  - before: "{\n  \"a\": 1, // a\n  // b\n  \"b\": 2\n}\n"
    at: b
    after: "{\n  \"a\": 1 // a\n}\n"

pushing follows the list:
  - {before: "a: [x]\n", at: a, push: "z", after: "a: [x, z]\n"}
  - {before: "a: []\n", at: a, push: "z", after: "a: [z]\n"}
  - {before: "a: []\n", at: a, push: "b: 1\nc: 2", after: "a:\n  - b: 1\n    c: 2\n"}
  - {before: "a:\n- x # c\nb: 1\n", at: a, push: "z", after: "a:\n- x # c\n- z\nb: 1\n"}
  - {before: "a:\n- # c\n  x\n-\n", at: a, push: "z", after: "a:\n- # c\n  x\n-\n- z\n"}
  - {before: "a:\n- - x\n", at: a, push: "z", after: "a:\n- - x\n- z\n"}
  - {before: "a: [\n  x,\n]\n", at: a, push: "z", after: "a: [\n  x,\n  z,\n]\n"}
  - {before: "b: 1\n", at: a, push: "z", after: "b: 1\na:\n  - z\n"}
