//! However a file is cut into pieces, it gives the same objects, at their true places.

use std::io::Cursor;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

use super::*;
use crate::document::diagnostic::{Place, Source};
use crate::document::value::Arena;
use crate::document::value::testing::{any_json, from_serde, seeded, to_serde};
use crate::document::yaml;

fn cut(text: impl Into<Vec<u8>>) -> Vec<Piece> {
    pieces_from("f", Cursor::new(text.into())).map(Result::unwrap).collect()
}

fn longest_piece(text: &str) -> usize {
    cut(text).iter().map(|piece| piece.bytes().len()).max().unwrap()
}

fn errors(text: impl Into<Vec<u8>>) -> Vec<String> {
    stream_bytes("f", text.into()).filter_map(Result::err).map(|error| error.to_string()).collect()
}

/// Each object, with the place of its name.
fn described(objects: impl IntoIterator<Item = Object>) -> Vec<(Json, Place)> {
    let describe = |object: Object| {
        let name = object.locate("metadata.name");
        (to_serde(object.node.to_value(&Arena::new())), name.source.place(name.span.start))
    };
    objects.into_iter().map(describe).collect()
}

/// Asserts that the text gives what parsing it in one go does, and returns the number of objects.
#[track_caller]
fn assert_same_as_whole(text: &str) -> usize {
    let source = Source::new("f", text);
    let documents = yaml::parse(&source).unwrap().into_iter();
    let whole =
        documents.flat_map(|it| Object::expand(Ok(Object { source: source.clone(), node: it.node, notes: it.notes })));
    let streamed = described(from_text("f", text).unwrap());
    assert!(streamed == described(whole.map(Result::unwrap)), "{text:.200}");
    for (_, place) in &streamed {
        assert!(text[place.offset..].trim_start_matches('"').starts_with("name"), "{place:?}");
    }
    streamed.len()
}

/// About 400 KB of items, whose text looks like the boundaries between them.
fn items() -> Vec<Json> {
    let data = json!({"script": "a && b &\n- é\nitems:\n- &x y\n", "json": "\\\"}],[{", "long": "x".repeat(8000)});
    let item =
        |n| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": format!("c{n}")}, "data": data});
    (0..50).map(item).collect()
}

fn as_yaml(document: &Json) -> String {
    yaml::to_string(from_serde(&Arena::new(), document))
}

fn list() -> Json {
    json!({"apiVersion": "v1", "items": items(), "kind": "List", "metadata": {"resourceVersion": ""}})
}

#[test]
fn cuts_at_separators_and_between_json_documents() {
    let text = "a: |\n  ---\n--- # c\r\n\u{feff}{\n}\n\n{}\n--- b\n---\n%YAML 1.1\n---\nc\rd\n";
    let want = ["a: |\n  ---\n", "\u{feff}{\n}\n\n", "{}\n", "--- b\n", "%YAML 1.1\n---\nc\rd\n"];
    assert_eq!(cut(text).iter().map(Piece::bytes).collect::<Vec<_>>(), want.map(str::as_bytes));
}

#[test]
fn points_at_a_byte_that_is_not_utf8_and_goes_on() {
    let found = errors(*b"a: 1\nb: caf\xE9\n---\nkind: A");
    assert_eq!(found, ["f:2:7: the text is not valid UTF-8", "f:4:7: the object has no apiVersion"]);
}

#[test]
fn gives_a_piece_before_it_reads_the_rest() {
    let endless = Cursor::new("a: 1\n---\n").chain(io::repeat(b'\n'));
    assert_eq!(pieces_from("f", endless).next().unwrap().unwrap().bytes(), b"a: 1\n");
}

#[test]
fn a_long_list_streams_however_it_was_written() {
    let (yaml, pretty) = (as_yaml(&list()), format!("{:#}\n", list()));
    let indented = yaml.replace("\n ", "\n   ").replace("\n-", "\n# note\n  -");
    let untyped = json!(items()).to_string().replace(r#""apiVersion":"v1","#, "").replace(r#""kind":"ConfigMap","#, "");
    for text in [
        format!("\u{feff}{}", yaml.replace('\n', "\r\n")),
        yaml.replace('\n', "\r"),
        format!("---\n{}", pretty.replace("\"items\"", "items")),
        format!(r#"{{"kind":"ConfigMapList","apiVersion":"v1","metadata":{{}},"items":{untyped}}}"#),
        list().to_string(),
        indented,
        pretty,
        yaml,
    ] {
        assert_eq!(assert_same_as_whole(&text), 50);
        assert!(longest_piece(&text) < 200_000, "{text:.200}");
    }
}

#[test]
fn what_follows_a_long_list_keeps_its_place() {
    assert_eq!(assert_same_as_whole(&[as_yaml(&list()), as_yaml(&list())].join("---\n")), 100);
    assert_eq!(assert_same_as_whole(&format!("{0}\n{0} {0}", list())), 150);
}

#[test]
fn items_that_depend_on_the_rest_are_not_parted_from_it() {
    let yaml = as_yaml(&list());
    let aliased = yaml.replace("name: c20", "name: &shared c20").replace("name: c49", "name: *shared");
    let typed_last = yaml.replace("  kind: ConfigMap\n", "").replace("kind: List", "kind: ConfigMapList");
    assert_eq!([aliased, typed_last].map(|text| assert_same_as_whole(&text)), [50, 50]);
    let custom = json!({"apiVersion": "x.io/v1", "items": items(), "kind": "Box", "metadata": {"name": "b"}});
    assert_eq!([as_yaml(&custom), custom.to_string()].map(|text| assert_same_as_whole(&text)), [1, 1]);
}

#[test]
fn a_long_list_that_is_cut_off_or_broken_is_an_error() {
    let (yaml, json) = (as_yaml(&list()), list().to_string());
    assert!(errors(yaml.split("kind: List").next().unwrap()).concat().contains("`kind: List` is missing"));
    assert!(errors(&json[..300_000]).concat().contains("but the text ends"));
    let line = yaml.lines().position(|line| line.ends_with("name: c30")).unwrap() + 1;
    assert!(
        errors(yaml.replace("name: c30", "name: a: b")).concat().starts_with(&format!("f:{line}:12: invalid YAML"))
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn spans_are_offsets_in_the_file_as_it_was_saved(
        specs in prop::collection::vec(any_json(), 1..4),
        line_end in select(&["\n", "\r\n", "\r", "\r\r\n"]),
        mark in select(&["", "\u{feff}"]),
        is_json: bool,
    ) {
        let objects: Vec<_> = (specs.iter())
            .map(|spec| json!({"a": spec, "apiVersion": "v1", "b": "x\n\ny\n", "kind": "A", "metadata": {"name": "n"}}))
            .collect();
        let write = |object| if is_json { format!("{object:#}\n") } else { as_yaml(object) };
        let clean = objects.iter().map(write).collect::<Vec<_>>();
        let saved = clean.iter().map(|text| format!("{mark}{text}")).collect::<Vec<_>>().join("---\n").replace('\n', line_end);
        let [clean, found] = [&clean.join("---\n"), &saved].map(|text| described(from_text("f", text).unwrap()));
        prop_assert_eq!(found.len(), objects.len());
        for ((object, place), (want, clean_place)) in found.into_iter().zip(clean) {
            prop_assert_eq!((object, place.line, place.column), (want, clean_place.line, clean_place.column));
            prop_assert!(saved[place.offset..].trim_start_matches('"').starts_with("name"));
        }
    }
}
