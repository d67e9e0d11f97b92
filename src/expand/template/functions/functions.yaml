# The functions of Go 1.26 and sprig 3.3, by the file that has them, with the number of their
# arguments. `2+` is two or more. A name with `must` in front is the same function.
families:
  logic: {
    and: 1+, or: 1+, not: 1, eq: 2+, ne: 2, lt: 2, le: 2, gt: 2, ge: 2, len: 1, index: 1+,
    default: 1+, empty: 1, coalesce: 0+, all: 0+, any: 0+, ternary: 3, fail: 1, deepEqual: 2,
    kindOf: 1, kindIs: 2, typeOf: 1, typeIs: 2, typeIsLike: 2 }
  print: {
    print: 0+, println: 0+, printf: 1+, html: 1+, js: 1+, urlquery: 1+,
    toString: 1, quote: 0+, squote: 0+, cat: 0+ }
  strings: {
    upper: 1, lower: 1, title: 1, untitle: 1, trim: 1, trimAll: 2, trimall: 2, trimPrefix: 2,
    trimSuffix: 2, nospace: 1, trunc: 2, substr: 3, abbrev: 2, initials: 1, repeat: 2, contains: 2,
    hasPrefix: 2, hasSuffix: 2, indent: 2, nindent: 2, replace: 3, plural: 3, snakecase: 1,
    kebabcase: 1, camelcase: 1, split: 2, splitn: 3, splitList: 2, join: 2, toStrings: 1, sortAlpha: 1 }
  paths: {
    base: 1, dir: 1, clean: 1, ext: 1, isAbs: 1, osBase: 1, osDir: 1, osClean: 1, osExt: 1, osIsAbs: 1,
    urlParse: 1 }
  lists: {
    list: 0+, tuple: 0+, append: 2, push: 2, prepend: 2, concat: 0+, first: 1, last: 1, rest: 1,
    initial: 1, reverse: 1, uniq: 1, without: 1+, has: 2, compact: 1, slice: 1+, chunk: 2 }
  dicts: {
    dict: 0+, get: 2, set: 3, unset: 2, hasKey: 2, dig: 3+, pluck: 1+, keys: 0+, values: 1, pick: 1+,
    omit: 1+, merge: 1+, mergeOverwrite: 1+, deepCopy: 1 }
  numbers: {
    int: 1, int64: 1, float64: 1, atoi: 1, toDecimal: 1, add: 0+, add1: 1, sub: 2, mul: 1+, div: 2,
    mod: 2, max: 1+, biggest: 1+, min: 1+, addf: 0+, add1f: 1, subf: 1+, mulf: 1+, divf: 1+, maxf: 1+,
    minf: 1+, floor: 1, ceil: 1, round: 2+, until: 1, untilStep: 3, seq: 0+ }
  patterns: {
    regexMatch: 2, regexFind: 2, regexFindAll: 3, regexReplaceAll: 3, regexReplaceAllLiteral: 3,
    regexSplit: 3, regexQuoteMeta: 1 }
  versions: { semver: 1, semverCompare: 2 }
  # The three for YAML are not sprig's. These are Argo CD's and Helm's.
  encodings: {
    b64enc: 1, b64dec: 1, sha1sum: 1, sha256sum: 1, sha512sum: 1, adler32sum: 1, toJson: 1,
    toRawJson: 1, toPrettyJson: 1, fromJson: 1, toYaml: 1, fromYaml: 1, fromYamlArray: 1 }

# These only look at the top of their arguments, and give a part of one or a fact about it.
selecting: [
  and, or, not, len, index, default, empty, coalesce, all, any, ternary, kindOf, kindIs, typeOf,
  typeIs, typeIsLike, first, last, get, hasKey, dig, unset ]

# These keep an unknown value in its place. The result of any other is unknown as a whole.
carrying: [
  print, println, printf, toString, quote, squote, cat, indent, nindent, trim, join, toStrings, list,
  tuple, append, push, prepend, concat, rest, initial, reverse, dict, set, pluck, pick, omit, merge,
  mergeOverwrite, deepCopy, toJson, toRawJson, toPrettyJson, fromJson, toYaml, fromYaml, fromYamlArray ]

# These change their first argument.
changing: [set, unset, merge, mergeOverwrite]

# Their result is random, or depends on the clock or the machine.
unrepeatable: [
  now, ago, date, dateInZone, date_in_zone, htmlDate, htmlDateInZone, randAlpha, randAlphaNum,
  randAscii, randNumeric, randInt, randBytes, shuffle, uuidv4, bcrypt, htpasswd, encryptAES,
  genPrivateKey, genCA, genCAWithKey, genSelfSignedCert, genSelfSignedCertWithKey, genSignedCert,
  genSignedCertWithKey, getHostByName ]

# Not built in.
lacking: [
  call, hello, dateModify, date_modify, must_date_modify, duration, durationRound, toDate, unixEpoch,
  abbrevboth, swapcase, wrap, wrapWith, b32enc, b32dec, derivePassword, buildCustomCert, decryptAES,
  urlJoin ]
