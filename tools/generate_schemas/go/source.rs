//! Reads the declarations of Go modules. It goes by lines, and so relies on gofmt's layout.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::iter::successors;
use std::path::Path;

use crate::Result;

/// Every name is qualified as in OpenAPI, such as `io.k8s.api.core.v1.Pod`.
#[derive(Default)]
pub struct Source {
    modules: Vec<String>,
    pub types: BTreeMap<String, Type>,
    /// The `A = B` among types.
    pub aliases: BTreeMap<String, Alias>,
    pub constants: BTreeMap<String, Constant>,
    /// Types that give their schema in code.
    pub custom: BTreeSet<String>,
}

#[derive(Default)]
pub struct Type {
    pub markers: Markers,
    /// Those of the comment before its own, where `+genclient` usually is.
    pub detached_markers: Markers,
    /// None for a struct.
    pub underlying: Option<Shape>,
    pub fields: Vec<Field>,
}

pub struct Alias {
    pub target: String,
    pub markers: Markers,
}

pub struct Constant {
    pub type_name: String,
    /// A quoted string, or the name of another constant.
    expression: String,
}

pub struct Field {
    /// The name in JSON; empty for a struct that is inlined.
    pub name: String,
    pub shape: Shape,
    pub omit_empty: bool,
    pub omit_zero: bool,
    pub markers: Markers,
}

impl Field {
    pub fn is_pointer(&self) -> bool {
        matches!(self.shape, Shape::Pointer(_))
    }

    pub fn is_required(&self) -> bool {
        self.markers.has("required") || !(self.markers.has("optional") || self.omit_empty)
    }
}

pub enum Shape {
    Named(String),
    Pointer(Box<Shape>),
    Slice(Box<Shape>),
    Map(Box<Shape>),
}

/// The `+name=value` lines of a comment.
#[derive(Default)]
pub struct Markers(Vec<(String, String)>);

impl Markers {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

impl Source {
    pub fn add_module(&mut self, folder: &Path) -> Result<()> {
        let manifest = folder.join("go.mod");
        let text = fs::read_to_string(&manifest).map_err(|error| format!("{}: {error}", manifest.display()))?;
        let path = text.lines().find_map(|line| line.strip_prefix("module ")).ok_or("go.mod names no module")?;
        self.modules.push(format!("{}.", package_name(path)));
        self.add_package(folder, &package_name(path))
    }

    /// Whether the module that would declare this name was read.
    pub fn covers(&self, name: &str) -> bool {
        self.modules.iter().any(|module| name.starts_with(module))
    }

    /// The value of a string constant.
    pub fn string(&self, name: &str) -> Option<&str> {
        let chain = successors(self.constants.get(name), |constant| self.constants.get(&constant.expression));
        chain.take(self.constants.len()).last()?.expression.strip_prefix('"')?.strip_suffix('"')
    }

    fn add_package(&mut self, folder: &Path, package: &str) -> Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if entry.file_type()?.is_dir() {
                self.add_package(&entry.path(), &format!("{package}.{name}"))?;
            } else if name.ends_with(".go") && !name.ends_with("_test.go") {
                self.add_file(&fs::read_to_string(entry.path())?, package);
            }
        }
        Ok(())
    }

    fn add_file(&mut self, text: &str, package: &str) {
        let mut scope = Scope { package, imports: BTreeMap::new() };
        let (mut markers, mut detached_markers) = (Markers::default(), Markers::default());
        // The keyword of the open group, and the name of the open struct.
        let (mut group, mut owner) = ("", String::new());
        for line in text.lines() {
            if let Some(comment) = line.trim_start().strip_prefix("//") {
                let marker = comment.trim().strip_prefix('+').map(|text| text.split_once('=').unwrap_or((text, "")));
                markers.0.extend(marker.map(|(name, value)| (name.to_owned(), value.to_owned())));
                continue;
            }
            let markers = std::mem::take(&mut markers);
            let code = line.split(" //").next().unwrap_or_default();
            let mut words: Vec<_> = code.split_whitespace().collect();
            if words.is_empty() {
                detached_markers = markers;
                continue;
            }
            let detached_markers = std::mem::take(&mut detached_markers);
            if !line.starts_with('\t') {
                group = words.remove(0);
                owner.clear();
            }
            match (group, words.as_slice()) {
                ("import", [.., path]) if path.starts_with('"') => {
                    let path = path.trim_matches('"');
                    let alias = if let [alias, _] = words[..] { Some(alias) } else { path.rsplit('/').next() };
                    scope.imports.extend(alias.map(|alias| (alias, package_name(path))));
                }
                ("const", [name, ..]) => {
                    self.constants.extend(scope.constant(code).map(|it| (scope.qualify(name), it)))
                }
                ("func", _) if code.contains(") OpenAPISchemaType()") => {
                    let receiver = code.split(')').next().and_then(|text| text.rsplit(['(', ' ', '*']).next());
                    self.custom.extend(receiver.map(|name| scope.qualify(name)));
                }
                ("type", _) if !owner.is_empty() => {
                    if let Some(declared) = self.types.get_mut(&owner) {
                        declared.fields.extend(scope.field(code, markers));
                    }
                }
                ("type", [name, "=", target]) => {
                    self.aliases.insert(scope.qualify(name), Alias { target: scope.qualify(target), markers });
                }
                ("type", [name, shape, ..]) => {
                    let underlying = (!matches!(*shape, "struct" | "struct{}")).then(|| scope.shape(shape));
                    let name = scope.qualify(name);
                    if code.ends_with('{') {
                        owner.clone_from(&name);
                    }
                    self.types.insert(name, Type { markers, detached_markers, underlying, fields: Vec::new() });
                }
                _ => {}
            }
        }
    }
}

/// What the names in one file refer to.
struct Scope<'a> {
    package: &'a str,
    imports: BTreeMap<&'a str, String>,
}

impl Scope<'_> {
    fn field(&self, code: &str, markers: Markers) -> Option<Field> {
        let (declaration, tags) = code.split_once('`')?;
        let mut options = tags.split_once("json:\"")?.1.split('"').next()?.split(',');
        let name = options.next().filter(|name| *name != "-")?.to_owned();
        let has = |option| options.clone().any(|given| given == option);
        let shape = self.shape(declaration.split_whitespace().last()?);
        Some(Field { name, shape, omit_empty: has("omitempty"), omit_zero: has("omitzero"), markers })
    }

    /// Reads `Name = value`, `Name Type = value` or `Name = Type(value)`.
    fn constant(&self, code: &str) -> Option<Constant> {
        let (left, right) = code.trim_start_matches("const ").split_once(" = ")?;
        let (type_name, value) = match right.trim().strip_suffix(')') {
            Some(conversion) => conversion.split_once('(')?,
            None => (left.split_whitespace().nth(1).unwrap_or_default(), right.trim()),
        };
        Some(Constant { type_name: self.qualify(type_name), expression: self.qualify(value) })
    }

    fn shape(&self, text: &str) -> Shape {
        match (text.strip_prefix('*'), text.split_once(']')) {
            (Some(inner), _) => Shape::Pointer(self.shape(inner).into()),
            _ if text == "[]byte" => Shape::Named(text.to_owned()),
            (_, Some(("[", inner))) => Shape::Slice(self.shape(inner).into()),
            (_, Some((_, inner))) => Shape::Map(self.shape(inner).into()),
            _ => Shape::Named(self.qualify(text)),
        }
    }

    fn qualify(&self, name: &str) -> String {
        match name.split_once('.').and_then(|(alias, name)| Some((self.imports.get(alias)?, name))) {
            Some((package, name)) => format!("{package}.{name}"),
            None if name.starts_with(char::is_uppercase) => format!("{}.{name}", self.package),
            None => name.to_owned(),
        }
    }
}

fn package_name(import_path: &str) -> String {
    import_path.replacen("k8s.io", "io.k8s", 1).replace('/', ".")
}
