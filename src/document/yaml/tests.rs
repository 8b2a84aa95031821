//! Reading, locating and writing. Expected values are those of kubectl 1.34.

use proptest::prelude::*;

use super::*;
use crate::document::value::testing::{self, any_json, from_serde, seeded};
use crate::document::value::{Arena, MAX_DEPTH, Value};

fn read(text: &str) -> Result<Vec<Parsed>, Diagnostic> {
    parse(&Source::new("f", text))
}

fn as_json(text: &str) -> String {
    let arena = Arena::new();
    let documents = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    documents.iter().map(|document| document.node.to_value(&arena).to_string()).collect()
}

#[test]
fn reads_as_kubectl_does() {
    for (text, want) in [
        ("a: [yes, 0644, 1.0, -0.0, 1e20, '1', ~]", r#"{"a":[true,420,1,0,100000000000000000000,"1",null]}"#),
        ("{on: a, 0x10: b, 1.23456789: c, 1e10: d}", r#"{"1.2345679":"c","16":"b","1e+10":"d","true":"a"}"#),
        ("[!!str 1, !!int '1', !!float 1, !!binary aGk=, !!null '', !x {a: 1}]", r#"["1",1,1,"hi",null,{"a":1}]"#),
        ("[cat, -, {a: -}, a-, -]", r#"["cat","-",{"a":"-"},"a-","-"]"#),
        ("a: |-#c\n  x\nb:\n  c: \"x \\'y\\' \\\\'\"", r#"{"a":"x","b":{"c":"x 'y' \\'"}}"#),
        ("a: 1\na: 2", r#"{"a":2}"#),
        ("---\n# nothing\n---\na: 1\n---\nnull\n---\nb: 2\n...\n", r#"{"a":1}{"b":2}"#),
        ("a: |\r\n  x\r\n  y\r\nb:\t1\r\n", r#"{"a":"x\ny\n","b":1}"#),
        ("v:\n  a: [\n\"x\",\n\t2\n  ]\n  b: 'x\n  y'#c\n", r#"{"v":{"a":["x",2],"b":"x y"}}"#),
        ("- a: {\n  \"k\": \"v\"\n  }\n", r#"[{"a":{"k":"v"}}]"#),
        ("{\n\t\"a\": \"\\ud83d\\ude00\\ud83d\\/\"\n}{\"b\":[1.0,-0]} null", "{\"a\":\"😀\u{fffd}/\"}{\"b\":[1,0]}"),
        ("{\"a\": yes,}", r#"{"a":true}"#),
    ] {
        assert_eq!(as_json(text), want, "{text:?}");
    }
}

#[test]
fn merges_as_kubectl_does() {
    for (map, want) in [
        ("{<<: *b, x: 0}", r#"{"x":0,"z":1}"#),
        ("{x: 0, <<: *b}", r#"{"x":1,"z":1}"#),
        ("{<<: [*b, *c]}", r#"{"w":2,"x":1,"z":1}"#),
        ("{<<: *b, <<: *c}", r#"{"w":2,"x":2,"z":1}"#),
        ("{'<<': *b}", r#"{"<<":{"x":1,"z":1}}"#),
    ] {
        let got = as_json(&format!("[&b {{x: 1, z: 1}}, &c {{x: 2, w: 2}}, {map}]"));
        assert_eq!(got, format!(r#"[{{"x":1,"z":1}},{{"w":2,"x":2}},{want}]"#));
    }
}

#[test]
fn errors_give_the_place_and_the_cause() {
    for (text, place, cause) in [
        ("a: .inf", "f:1:4", "infinity"),
        ("a: 1\n~: 2", "f:2:1", "null"),
        ("é: {{ .Values.x }}", "f:1:5", "helm template"),
        ("a: !!int x", "f:1:4", "!!int"),
        ("a: &x [*x]", "f:1:8", "alias"),
        ("a: &x 1\n---\nb: *x", "f:3:4", "anchor"),
        ("<<: 1", "f:1:1", "takes a map"),
        ("a: x\u{1}", "f:1:5", "U+0001"),
        ("a:\n\tb: 1", "f:2:2", "tabs"),
        ("```yaml\na: 1\n```", "f:1:1", "Markdown"),
        ("a:\u{a0}1\nb: 2", "f:2:2", "no-break space"),
        ("// note\n{\n\"a\": 1}", "f:3:4", "no comments"),
        ("a: \"\\d\"", "f:1:4", "backslash twice"),
        ("a: [*]", "f:1:5", "in quotes"),
        ("a: x ? y : z", "f:1:10", "in quotes"),
        ("a: !has(x) || y", "f:1:4", "may not start with `!`"),
        ("- a: !x.exists(c, c.y)", "f:1:6", "may not start with `!`"),
        ("{\"a\": 1\n \"b\": 2}", "f:2:2", "expected `,` or `}`"),
        ("{\n // note\n \"a\": 1}", "f:2:2", "no comments"),
        ("{\"a\": [1", "f:1:9", "the text ends"),
    ] {
        let error = read(text).expect_err(text);
        let said = format!("{error} {}", error.help.as_deref().unwrap_or_default());
        assert!(said.starts_with(&format!("{place}: ")) && said.contains(cause), "{text:?}: {said}");
    }
}

#[test]
fn notes_what_may_be_misread() {
    let text =
        "on: No\nm: 0644\nd: 1\nd: 08\ne: ! has(x)\nf: !has(x) && z\ng: {k: 1, <<: {k: 2}}\nh: [true, 0, 0.5, 'on']";
    let document = read(text).unwrap().remove(0);
    let notes: Vec<_> = document.notes.iter().map(|note| (&text[note.span.range()], note.kind)).collect();
    let want = [
        ("on", NoteKind::Boolean(true)),
        ("No", NoteKind::Boolean(false)),
        ("0644", NoteKind::LeadingZero(420)),
        ("d", NoteKind::DuplicateKey { earlier: (15..16).into() }),
        ("08", NoteKind::LeadingZero(8)),
        ("! has(x)", NoteKind::SwallowedTag),
        ("!has(x) && z", NoteKind::SwallowedTag),
        ("k", NoteKind::ReplacedByMerge),
    ];
    assert_eq!(notes, want);
    assert_eq!(document.node.text_at(&["e"]), "! has(x)");
    assert_eq!(read(r#"{"a": 1, "a": 2}"#).unwrap()[0].notes.len(), 1);
}

#[test]
fn refuses_deep_nesting_and_alias_bombs() {
    let json = |depth: usize| "{\"a\":".repeat(depth) + "1" + &"}".repeat(depth);
    let block = |depth: usize| "- ".repeat(depth) + "1";
    assert!(read(&json(MAX_DEPTH)).is_ok() && read(&block(MAX_DEPTH)).is_ok());
    let through_alias = format!("- &a\n  {}\n- {}*a", block(300), "- ".repeat(300));
    for text in [json(MAX_DEPTH + 1), block(100_000), through_alias] {
        assert!(read(&text).unwrap_err().message.contains("deeper than 512"));
    }
    assert!(read(&"[".repeat(100_000)).unwrap_err().help.unwrap().contains("255 levels"));

    let level = |n: usize| format!("- &a{} [{}]\n", n + 1, format!("*a{n},").repeat(9));
    let wide = format!("- &a {}\n{}", "x".repeat(100_000), "- *a\n".repeat(10_000));
    for text in ["- &a0 x\n".to_owned() + &(0..30).map(level).collect::<String>(), wide] {
        assert!(read(&text).unwrap_err().message.contains("aliases expand"));
    }
}

#[test]
fn spans_cover_just_the_node() {
    let text = "é: &x 'it''s' # ü\nb: [1, {c: 2}] # ü\nd:\n- |\n  t\n\ne: \"\"\n";
    let node = read(text).unwrap().remove(0).node;
    let spans: Vec<_> =
        node.pairs().iter().map(|pair| text[pair.value.span.range()].trim_start_matches("- ")).collect();
    assert_eq!(spans, ["'it''s'", "[1, {c: 2}]", "|\n  t", "\"\""]);
}

#[test]
fn locates_a_part_of_a_string_in_every_style() {
    for text in [
        "k: é == 'a' &&\n  bad.x",
        "k: &anchor 'é == ''a'' &&\n\n  bad.x' # bad",
        "v: 1\nk: \"\\u00e9\\t\\\"\\\n  \\ \\x41\nbad.x\"",
        "k: |2+ # bad\r\n    é &&\r\n\r\n  bad.x\r\n\r\n",
        "k: \"\\'é\\' bad.x\"",
        "k: >-\n  é\n    more\n\n  bad.x\n",
        "a: &a |\n  bad.x\nk: *a",
        "{\"k\": \"\\ud83d\\ude00\\n\\\\ bad.x\"}",
    ] {
        let node = read(text).unwrap().remove(0).node.get("k").unwrap().clone();
        let NodeKind::String(decoded, style) = &node.kind else { panic!("{text}") };
        let (inner, at) = (decoded.find("bad.x").unwrap(), text.find("bad.x").unwrap());
        let locate = |range| style.locate(text, node.span, decoded, range).range();
        assert_eq!(locate(inner..inner + 3), at..at + 3, "{text:?}");
        assert_eq!(locate(inner + 3..inner + 3), at + 3..at + 3, "{text:?}");
        assert_eq!(locate(decoded.len()..decoded.len() + 1), at + 5..at + 5, "{text:?}");
    }
}

#[test]
fn writes_as_kubectl_does() {
    let arena = Arena::new();
    let strings = r#"["", "yes", "1:30", "2001-01-01", "a: b", "-a", "a\nb", "a\n\n", " a\nb", "a \nb", "é😀", "'a"]"#;
    let long = "word ".repeat(17) + "end";
    let json = format!(
        r#"{{"a10": [1e21, 1.0, 1e-7], "a2": {{}}, "_": "{long}", "n": [[1, []], {{"a": [null], "b": {{"c": 1}}}}], "s": {strings}}}"#
    );
    let want = r#"_: word word word word word word word word word word word word word word word word
  word end
a2: {}
a10:
- 1e+21
- 1
- 1e-07
"n":
- - 1
  - []
- a:
  - null
  b:
    c: 1
s:
- ""
- "yes"
- "1:30"
- "2001-01-01"
- 'a: b'
- -a
- |-
  a
  b
- |+
  a

- |2-
   a
  b
- "a \nb"
- "é\U0001F600"
- '''a'
"#;
    assert_eq!(to_string(testing::parse(&arena, &json)), want);
}

#[test]
fn diffs_two_values() {
    let arena = Arena::new();
    let [old, new] = [r#"{"a": 1, "b": 2}"#, r#"{"a": 1, "b": 3}"#].map(|json| testing::parse(&arena, json));
    let plain = anstream::adapter::strip_str(&diff(("old", old), ("new", new))).to_string();
    assert_eq!(plain, "--- old\n+++ new\n@@ -1,2 +1,2 @@\n a: 1\n-b: 2\n+b: 3\n");
    assert_eq!(diff(("old", old), ("new", old)), "");
}

/// Texts made of what means something to YAML.
fn tricky_text() -> impl Strategy<Value = String> {
    const PARTS: &[&str] = &[
        " ",
        " ",
        "  ",
        "\n",
        "\n",
        "\r",
        "\t",
        ":",
        ": ",
        "#",
        "-",
        "- ",
        "? ",
        "'",
        "\"",
        "\\",
        "[",
        "]",
        "{",
        "}",
        ",",
        "&a",
        "*a",
        "!",
        "|",
        ">",
        "%",
        "---",
        "...",
        "<<",
        "~",
        "on",
        "0",
        "1",
        ".",
        "e",
        "_",
        "é",
        "😀",
        "\u{85}",
        "\u{a0}",
        "\u{2028}",
        "\u{feff}",
        "a-word-that-is-long-enough-to-fold",
        "a-word-that-is-long-enough-to-fold ",
    ];
    prop::collection::vec(prop::sample::select(PARTS), 0..14).prop_map(|parts| parts.concat())
}

fn assert_round_trip(value: Value<'_>) {
    let (arena, text) = (Arena::new(), to_string(value));
    let documents = read(&text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    assert_eq!(documents[0].node.to_value(&arena), value, "{text}");
    assert_eq!(documents[0].notes, [], "{text}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn writing_then_reading_gives_any_document_back(document in any_json()) {
        let arena = Arena::new();
        assert_round_trip(Value::List(&[from_serde(&arena, &document)]));
    }

    #[test]
    fn writing_then_reading_gives_any_text_back(key in tricky_text(), text in tricky_text()) {
        let arena = Arena::new();
        let document = serde_json::json!({&key: text, "list": [text, {&key: [text]}], "z": text});
        assert_round_trip(from_serde(&arena, &document));
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_place(text in tricky_text()) {
        for text in [format!("k: {text}"), format!("{{\"{text}"), text] {
            match read(&text) {
                Ok(documents) => prop_assert!(documents.iter().all(|d| text.get(d.node.span.range()).is_some())),
                Err(error) => prop_assert!(error.location.is_some() && !error.render().is_empty()),
            }
        }
    }
}
