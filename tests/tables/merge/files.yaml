# Files that are added, deleted, dropped or moved. `Case` in src/merge/tests/cases.rs explains the keys.

a deleted file stays deleted and is reported if the render changes it:
  - base: {a: "1", b: "1"}
    user: {}
    rendered: {a: "2", b: "1"}
    notes: ["a stays deleted, though the new render changes it"]

a moved file gets the change and a moved folder the new files:
  - base:
      x/a.yaml: &app |
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata:
          name: a
        v: 1
    user: {y/mine.yml: *app}
    rendered:
      x/a.yaml: &changed |
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata:
          name: a
        v: 2
      x/new.yaml: "n: 1\n"
    merged:
      y/mine.yml: *changed
      y/new.yaml: "n: 1\n"
    notes:
      - "the change to x/a.yaml went to y/mine.yml, following your move"
      - "the change to x/new.yaml went to y/new.yaml, following your move"

an edit moves along with the render:
  - base: {a.yaml: *app}
    user:
      a.yaml: |
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata:
          name: a
        v: 1
        u: 1
    rendered: {b/c.yaml: *changed}
    merged:
      b/c.yaml: |
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata:
          name: a
        v: 2
        u: 1
    notes: ["a.yaml moved to b/c.yaml, with your edits"]
  - base: {a.yaml: *app}
    user: {}
    rendered: {b/c.yaml: *app}

an edit does not move to another environment:
  - base: {values-dev.yaml: "a: 1\n"}
    user: {values-dev.yaml: "a: 2\n"}
    rendered: {values-prod.yaml: "a: 1\n"}
    merged: {values-dev.yaml: "a: 2\n", values-prod.yaml: "a: 1\n"}
    conflicts: [{file: values-dev.yaml, reason: edited-but-dropped}]

a dropped folder goes but for edited and own files:
  - base: {d/edited: "1\n", d/same: "1\n"}
    user: {d/edited: "2\n", d/own: "x\n", d/same: "1\r\n"}
    rendered: {}
    merged: {d/edited: "2\n", d/own: "x\n"}
    conflicts: [{file: d/edited, reason: edited-but-dropped}]
  - base: {d/edited: "1\n", d/same: "1\n"}
    user: {d/edited: "2\n", d/own: "x\n", d/same: "1\r\n"}
    rendered: {}
    decision: Mine
    merged: {d/edited: "2\n", d/own: "x\n"}
  - base: {d/edited: "1\n", d/same: "1\n"}
    user: {d/edited: "2\n", d/own: "x\n", d/same: "1\r\n"}
    rendered: {}
    decision: New
    merged: {d/own: "x\n"}
  - base: {d/edited: "1\n", d/same: "1\n"}
    user: {d/edited: "2\n", d/own: "x\n", d/same: "1\r\n"}
    rendered: {}
    decision: Markers
    merged: {d/edited: "<<<<<<< mine\n2\n=======\n>>>>>>> new\n", d/own: "x\n"}
    conflicts: [{file: d/edited, reason: edited-but-dropped}]
  - base: {}
    user: {d/edited: "<<<<<<< mine\n2\n=======\n>>>>>>> new\n", d/own: "x\n"}
    rendered: {}
    decision: Mine
    conflicts: [{file: d/edited, key: "line 1", reason: has-markers}]

an own file at a new path is merged or a conflict:
  - base: {}
    user: {.gitignore: "u\nboth\n", README.md: "# Mine\n\nText\n", v.yaml: "u: 1\n"}
    rendered: {.gitignore: "both\nr\n", README.md: "# New\n\nWords\n", v.yaml: "r: 1\n"}
    merged: {.gitignore: "r\nu\nboth\n", README.md: "# Mine\n\nText\n", v.yaml: "r: 1\nu: 1\n"}
    conflicts: [{file: README.md, key: "line 1", reason: both-added}]
    notes:
      - ".gitignore is now generated too, and was merged with yours"
      - "v.yaml is now generated too, and was merged with yours"

an own file where a folder has to go is in the way:
  - base: {}
    user: {a: "1", b/c: "1"}
    rendered: {a/x: "2", b: "2"}
    conflicts: [{file: a/x, reason: in-the-way}, {file: b, reason: in-the-way}]

without a trusted base every difference is a conflict:
  # A search and replace made the base equal to the user's files.
  - base: {a.yaml: "a: 2\nu: 1\n", b.md: "x\nsame\n", same: "1\n"}
    user: {a.yaml: "a: 2\nu: 1\n", b.md: "x\nsame\n", same: "1\n"}
    rendered: {a.yaml: "a: 1\nr: 1\n", b.md: "y\nsame\n", gone: "1\n", same: "1\n"}
    unknownBase: [a.yaml, b.md, gone, same]
    conflicts:
      - {file: a.yaml, key: a, reason: unknown-base}
      - {file: a.yaml, key: u, reason: unknown-base}
      - {file: a.yaml, key: r, reason: unknown-base}
      - {file: b.md, key: "line 1", reason: unknown-base}
    notes: ["gone stays deleted, though the new render changes it"]
  - base: {a.yaml: "a: 2\nu: 1\n", b.md: "x\nsame\n", same: "1\n"}
    user: {a.yaml: "a: 2\nu: 1\n", b.md: "x\nsame\n", same: "1\n"}
    rendered: {a.yaml: "a: 1\nr: 1\n", b.md: "y\nsame\n", gone: "1\n", same: "1\n"}
    unknownBase: [a.yaml, b.md, gone, same]
    decision: Mine
    notes: ["gone stays deleted, though the new render changes it"]
  - base: {a.yaml: "a: 2\nu: 1\n", b.md: "x\nsame\n", same: "1\n"}
    user: {a.yaml: "a: 2\nu: 1\n", b.md: "x\nsame\n", same: "1\n"}
    rendered: {a.yaml: "a: 1\nr: 1\n", b.md: "y\nsame\n", gone: "1\n", same: "1\n"}
    unknownBase: [a.yaml, b.md, gone, same]
    decision: New
    merged: {a.yaml: "a: 1\nr: 1\n", b.md: "y\nsame\n", same: "1\n"}
    notes: ["gone stays deleted, though the new render changes it"]
