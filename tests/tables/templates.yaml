# Go templates, run on `data` by src/expand/template/tests.rs.
data:
  name: web
  account: 123456789012
  count: 3
  nothing: null
  list: [a, b, c]
  map: {a: 1, b: {c: d}}
  secret: ⟨secret⟩
  labels: {env: prod, ⟨labels⟩: ⟨labels⟩}

# What Go 1.26 with sprig 3.3 gives.
renders:
  '{{.name}} {{.count}} {{.account}} {{.list}} {{.map}}': web 3 1.23456789012e+11 [a b c] map[a:1 b:map[c:d]]
  '{{.no}} {{.no.more}} {{.nothing}} {{(.nothing).more}}': <no value> <no value> <no value> <no value>
  'a  {{- /* note */ -}}  b {{- " c" }}': ab c
  '{{if .no}}1{{else if .name}}2{{else}}3{{end}}{{with .map.b}}{{.c}}{{$.name}}{{end}}': 2dweb
  '{{range $i, $v := .list}}{{if eq $i 1}}{{continue}}{{end}}{{$i}}{{$v}}{{end}}': 0a2c
  '{{range $k, $v := .map}}{{$k}}{{break}}{{end}}{{range .no}}x{{else}}y{{end}}{{range 2}}{{.}}{{end}}': ay01
  '{{$x := 1}}{{if true}}{{$x = 2}}{{$x := 3}}{{end}}{{$x}}': "2"
  '{{define "t"}}<{{.}}>{{end}}{{template "t" .name}}{{template "t"}}': <web><<no value>>
  '{{and .no .nothing.more}} {{or "" .name (fail "x")}} {{not .list}} {{.name | and 1}}': <no value> web false web
  '{{eq .name "a" "web"}} {{eq .no "a"}} {{ne .count 3.0}} {{lt 1 2}} {{ge "a" "b"}}': true false false true false
  '{{len .list}} {{index .list 1}} {{index .map "b" "c"}} {{index .map "no"}}': 3 b d <no value>
  '{{printf "%s-%03d-%v-%q-%d-%.1f" .name 7 .count "a" .count 0.25}} {{print 1 2 "a" 3}}': web-007-3-"a"-%!d(float64=3)-0.2 1 2a3
  '{{printf "%v %s %v" .account .no .list}} {{urlquery "a b/c"}}': 1.23456789012e+11 %!s(<nil>) [a b c] a+b%2Fc
  '{{.no | default "x"}} {{0 | default 1}} {{default "x" .name}} {{coalesce .no "" 2}} {{ternary 1 2 false}}': x 1 web 2 2
  '{{empty .map}} {{all 1 ""}} {{any 1 ""}} {{deepEqual .list (list "a" "b" "c")}}': false false true true
  '{{kindOf .map}} {{kindIs "float64" .count}} {{typeOf .list}} {{kindIs "invalid" .no}}': map true []interface {} true
  '{{quote .name .count .no}} {{squote "a"}} {{cat "a" .no 1}} {{toString .no}} {{quote "a\n\"é"}}': '"web" "3" ''a'' a 1 <nil> "a\n\"é"'
  '{{upper "a"}} {{title "a b-c d_e"}} {{untitle "Ab Cd"}} {{trim " a "}} {{trimAll "-." "-a."}} {{nospace "a b"}}': A A B-C D_e ab cd a a ab
  '{{trunc 2 "abc"}} {{trunc -2 "abc"}} {{trunc -9 "abc"}} {{substr 1 9 "abc"}} {{abbrev 5 "abcdefg"}} {{initials "a bc"}}': ab bc abc bc ab... ab
  '{{trimPrefix "a" "aab"}} {{trimSuffix "b" "abb"}} {{contains "b" "abc"}} {{hasPrefix "b" "abc"}} {{repeat 2 "ab"}}': ab ab true false abab
  '{{"a\nb" | nindent 2}}|{{indent 1 "a"}}|{{replace "." "-" "a.b.c"}}|{{plural "a" "b" 2}}': "\n  a\n  b| a|a-b-c|b"
  '{{snakecase "myHTTPServer"}} {{kebabcase "FirstName"}} {{camelcase "http_server"}}': my_http_server first-name HttpServer
  '{{(split "/" "a/b")._1}} {{splitn "/" 2 "a/b/c"}} {{splitList "" "ab"}} {{join "," .list}} {{sortAlpha (list 2 10)}}': b map[_0:a _1:b/c] [a b] a,b,c [10 2]
  '{{base "a/b/"}} {{base ""}} {{dir "a/b/c"}} {{dir "a"}} {{clean "/../a/./b/../c"}} {{ext "a.b/c.d"}} {{isAbs "a"}}': b . a/b . /a/c .d false
  '{{$u := urlParse "https://a.example:8/p?q"}}{{$u.hostname}} {{$u.host}} {{$u.path}} {{$u.query}}': a.example a.example:8 /p q
  '{{append .list 1}} {{prepend .list 1}} {{concat .list (list 1)}} {{first .list}} {{last .list}} {{rest .list}} {{initial .list}}': '[a b c 1] [1 a b c] [a b c 1] a c [b c] [a b]'
  '{{reverse .list}} {{uniq (list 1 1 2)}} {{without .list "b"}} {{has "a" .list}} {{has 1 .no}} {{compact (list "" 1)}}': '[c b a] [1 2] [a c] true false [1]'
  '{{slice .list 1}} {{mustSlice .list 0 1}} {{chunk 2 .list}}': '[b c] [a] [[a b] [c]]'
  '{{$d := dict "a" 1 "b"}}{{$e := $d}}{{$_ := set $e "c" 2}}{{$_ = unset $d "a"}}{{$d}}': 'map[b: c:2]'
  '{{$d := dict}}{{range .list}}{{$_ := set $d . 1}}{{end}}{{keys $d | sortAlpha}}': '[a b c]'
  '{{get .map "no"}}|{{hasKey .map "a"}} {{hasKey .no "a"}} {{dig "b" "c" "x" .map}} {{dig "no" "c" "x" .map}}': '|true false d x'
  '{{pick .map "a"}} {{omit .map "b"}} {{pluck "a" .map dict}} {{values .map.b}}': map[a:1] map[a:1] [1] [d]
  '{{$d := dict "a" false "b" (dict "c" 1) "e" 1}}{{$_ := merge $d (dict "a" 2 "b" (dict "c" 2 "d" 2) "e" 2)}}{{$d}}': map[a:2 b:map[c:1 d:2] e:1]
  '{{mustMergeOverwrite (deepCopy .map) (dict "a" "" "b" (dict "e" 2))}} {{.map}}': 'map[a: b:map[c:d e:2]] map[a:1 b:map[c:d]]'
  '{{add 1 "2" .count}} {{sub 1 2}} {{mul 2 3}} {{div 7 2}} {{mod 7 2}} {{max 1 3}} {{add1 1}} {{int "x"}} {{int "010"}} {{int64 .account}}': 6 -1 6 3 1 3 2 0 8 123456789012
  '{{addf 0.1 0.2}} {{divf 1 4}} {{mulf 1.1 3}} {{floor 1.5}} {{ceil 1.5}} {{round 1.256 2}} {{atoi "08"}} {{float64 "1e-5"}}': 0.3 0.25 3.3 1 2 1.26 8 1e-05
  '{{until 3}} {{until -2}} {{untilStep 0 5 2}} {{seq 3}} {{seq 2 0}} {{seq 0 2 4}}': '[0 1 2] [0 -1] [0 2 4] 1 2 3 2 1 0 0 2 4'
  '{{regexMatch "^a" "ab"}} {{regexFind "[0-9]+" "a12"}} {{regexFindAll "." "abc" 2}} {{regexSplit "-" "a-b" -1}}': true 12 [a b] [a b]
  '{{regexReplaceAll "(a)" "ab" "${1}x"}} {{regexReplaceAllLiteral "a" "ab" "$1"}} {{regexQuoteMeta "a.b-c"}}': axb $1b a\.b-c
  '{{semverCompare ">=1.2, <2" "v1.10"}} {{semverCompare "~1.2" "1.3.0"}} {{semverCompare "^0.2.1" "0.2.9"}} {{semverCompare "1.x || 3" "3.1.0"}}': true false true true
  '{{semverCompare ">1.2" "1.2.5"}} {{semverCompare ">=1.2" "1.3.0-eks"}} {{semverCompare ">= 1.2-0" "1.3.0-eks"}} {{semverCompare "1 - 2" "2.5.0"}} {{(semver "v1.2.3").Minor}}': false false true true 2
  '{{b64enc "web"}} {{b64dec "d2Vi"}} {{sha1sum "a" | trunc 8}} {{sha256sum "a" | trunc 8}} {{sha512sum "a" | trunc 8}} {{adler32sum "web"}}': d2Vi web 86f7e437 ca978112 1f40fc92 43254079
  '{{toJson .map}} {{toJson "<"}} {{toRawJson "<"}} {{toJson .account}} {{(fromJson "{\"a\":[1]}").a}} {{fromJson "x"}}': '{"a":1,"b":{"c":"d"}} "\u003c" "<" 123456789012 [1] <no value>'
  '{{toPrettyJson .map.b}}': "{\n  \"c\": \"d\"\n}"
  '{{toYaml (dict "l" (list .map "1" "no" "a: b" "" nil) "t" "a\nb\n" "e" dict "u" "http://a/b")}}': |-
    e: {}
    l:
    - a: 1
      b:
        c: d
    - "1"
    - "no"
    - 'a: b'
    - ""
    - null
    t: |
      a
      b
    u: http://a/b
  '{{(fromYaml "a: {b: 1000000}").a.b}} {{fromYamlArray "[a]"}}': 1e+06 [a]

# Go fails too. Each has a part of our message.
fails:
  '{{if .name}}a': exactly one `end`
  'a{{end}}': exactly one `end`
  'a{{else}}b': exactly one `end`
  '{{.name': ""
  '{{.a-b}}': ""
  '{{}}': ""
  '{{if false}}{{name}}{{end}}': no function `name`
  '{{if true}}{{$x := 1}}{{end}}{{$x}}': "`$x` is not defined"
  '{{$x = 1}}': "`$x` is not defined"
  '{{.name.first}}': asked of text
  '{{.nothing.more}}': asked of no value
  '{{.name "a"}}': only a function
  '{{.no | upper}}': needs text, and is given no value
  '{{trunc .count "abcd"}}': needs an integer
  '{{upper "a" "b"}}': is given 2 arguments
  '{{eq .count 3}}': cannot compare
  '{{index .no "a"}}': cannot look up
  '{{index .list 3}}': out of range
  '{{range .name}}{{end}}': cannot go over text
  '{{template "no"}}': no template `no`
  '{{fail "too small"}}': too small
  '{{div 1 0}}': divides by zero
  '{{dig "name" "x" "y" .}}': needs a map
  '{{hasKey (split "/" "a") "_0"}}': map of strings
  '{{mustFromJson "x"}}': no JSON

unknown:
  'a-{{.secret}}-{{.secret.key}}-{{.labels.env}}-{{.labels.team}}': a-⟨secret⟩-⟨secret.key⟩-prod-⟨labels.team⟩
  '{{printf "a-%s" .secret | quote}} {{printf "a-%s" .secret | sha256sum}} {{.secret | default "x"}}': '"a-⟨secret⟩" ⟨secret-b1bb0f⟩ ⟨secret⟩'
  '{{.name | default .secret}} {{or .name .secret}} {{hasKey .labels "env"}} {{index .labels "a"}}': web web true ⟨labels.a⟩
  '{{dict "a" .secret | toYaml}}': 'a: ⟨secret⟩'

unseen:
  - '{{now}}'
  - '{{randAlphaNum 5}}'
  - '{{wrap 5 "a"}}'
  - '{{if .secret}}{{end}}'
  - '{{if eq .labels.team "a"}}{{end}}'
  - '{{if hasKey .labels "team"}}{{end}}'
  - '{{range .labels}}{{end}}'
  - '{{first .secret}}'

tooLarge:
  - '{{range 1000000000}}{{end}}'
  - '{{repeat 1000000000 "a"}}'
  - '{{until 1000000000000}}'
  - '{{$a := "a"}}{{range 99}}{{$a = print $a $a}}{{end}}'
  - '{{$a := list}}{{range 99}}{{$a = list $a $a}}{{end}}'
  - '{{$a := dict}}{{$_ := set $a "a" $a}}{{$a}}'
  - '{{$a := dict}}{{$b := $a}}{{range 100000}}{{$c := dict}}{{$_ := set $b "a" $c}}{{$b = $c}}{{end}}{{$a}}'
  - '{{define "a"}}{{template "a"}}{{end}}{{template "a"}}'
